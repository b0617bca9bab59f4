import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from PIL import Image
from torchvision import transforms

torch.manual_seed(13)
np.random.seed(13)
torch.autograd.set_detect_anomaly(True)

people = pd.DataFrame({"file": [f"face{k}.png" for k in range(12)], "person": np.arange(12) // 3})
for k, file in enumerate(people.file):
    shot = Image.fromarray(np.random.randint(0, 255, (40 + k, 36, 3), dtype=np.uint8))
    shot.convert({4: "L", 7: "RGBA"}.get(k, "RGB")).save(file)
people = people[people.person != 0].reset_index(drop=True)

tfm = transforms.Compose([transforms.Resize((32, 32)), transforms.ToTensor()])
norm = transforms.Normalize((0.5, 0.5, 0.5), (0.5, 0.5, 0.5))


class Faces(torch.utils.data.Dataset):
    def __len__(self):
        return len(people)

    def __getitem__(self, item):
        face = Image.open(people.file[item]).convert("RGB")
        return norm(tfm(face)), people.person[item]


embedder = torch.nn.Sequential(
    torch.nn.Conv2d(3, 16, 3),
    torch.nn.ReLU(),
    torch.nn.AdaptiveAvgPool2d(2),
    torch.nn.Flatten(),
    torch.nn.Linear(64, 32),
)


def contrastive(emb, who, margin=1.0):
    squared = (emb[:, None] - emb[None]).pow(2).sum(-1)
    dist = squared.clamp(min=1e-12).sqrt()
    same = who[:, None] == who[None]
    return torch.where(same, squared, F.relu(margin - dist) ** 2).mean()


opt = torch.optim.Adam(embedder.parameters(), 5e-4)
for faces, who in torch.utils.data.DataLoader(Faces(), batch_size=9):
    opt.zero_grad()
    contrastive(embedder(faces), who).backward()
    opt.step()

gallery = torch.zeros(len(faces), 32)
for row in range(len(faces)):
    gallery[row] = embedder(faces[row : row + 1])[0].detach()
similarity = (gallery @ gallery.T).fill_diagonal_(-1)
best = similarity.argmax()
print("closest pair:", who[best // len(who)], who[best % len(who)])

probe = (faces[:1] * 0.9).requires_grad_()
dreamer = torch.optim.Adam([probe], lr=0.05)
match = embedder(probe) @ gallery.T
(saliency,) = torch.autograd.grad(match.sum(), probe)
probe.grad = -saliency
dreamer.step()
