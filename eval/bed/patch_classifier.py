import shutil

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split

torch.manual_seed(12)
IMG_SIZE, PATCH, DIM, NUM_CLASSES = 32, 8, 48, 5


class PatchNet(nn.Module):
    def __init__(self, dim=DIM):
        super().__init__()
        self.proj = nn.Linear(3 * PATCH * PATCH, dim)
        self.pos_embed = nn.Parameter(torch.randn(1, (IMG_SIZE // PATCH) ** 2, dim) * 0.02)
        self.mixer = nn.TransformerEncoderLayer(dim, 4, 96, batch_first=True)
        self.mlp_head = nn.Linear(dim, NUM_CLASSES)

    def embed(self, img):
        b, c, h, w = img.shape
        patches = img.reshape(b, c, h // PATCH, PATCH, w // PATCH, PATCH)
        tokens = self.proj(patches.permute(0, 2, 4, 1, 3, 5).reshape(b, -1, c * PATCH**2))
        return self.mixer(tokens + self.pos_embed).mean(dim=1)

    def forward(self, img):
        return self.mlp_head(self.embed(img))


scans = torch.rand(50, 3, 32, 32)
grades = torch.arange(50) % NUM_CLASSES
full = TensorDataset(scans, grades)
train_part, valid_part = random_split(full, [40, 10])
vit = PatchNet()
solver = torch.optim.AdamW(vit.parameters(), lr=5e-4)
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(solver, patience=2)

for pictures, wanted in DataLoader(train_part, batch_size=20, shuffle=True):
    objective = nn.functional.cross_entropy(vit(pictures), wanted)
    solver.zero_grad()
    objective.backward()
    solver.step()
plateau.step(objective.item())
torch.save(vit.state_dict(), "vit_best.pth")
shutil.copy("vit_best.pth", "deployed.pth")

served = PatchNet()
served.load_state_dict(torch.load("deployed.pth"))
served.eval()
probe = nn.Linear(DIM, NUM_CLASSES)
probe_solver = torch.optim.SGD(probe.parameters(), lr=0.1)
with torch.no_grad():
    embeddings = served.embed(scans)
for _ in range(3):
    probe_solver.zero_grad()
    nn.functional.cross_entropy(probe(embeddings), grades).backward()
    probe_solver.step()

query = torch.rand(3, 32, 32)
print("grade", served(query[None]).argmax().item())
print("validation grades", np.bincount([int(grade) for _, grade in valid_part]))
