# %%
import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

random.seed(7)
torch.manual_seed(7)
photos = [torch.rand(3, random.randint(18, 24), random.randint(18, 24)) for _ in range(16)]
species = [i % 4 for i in range(16)]


def random_crop(img, size=16):
    top, left = random.randint(0, img.shape[1] - size), random.randint(0, img.shape[2] - size)
    return img[:, top : top + size, left : left + size]


class Lichens(Dataset):
    def __init__(self, transform):
        self.transform = transform

    def __len__(self):
        return len(photos)

    def __getitem__(self, i):
        return self.transform(photos[i]), species[i]


# %%
backbone = nn.Sequential(
    nn.Conv2d(3, 12, 3),
    nn.ReLU(),
    nn.Conv2d(12, 32, 3),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
)
projector = nn.Sequential(nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 10))
online_probe = nn.Linear(32, 4)
parts = nn.ModuleList([backbone, projector, online_probe])
opt = torch.optim.SGD(parts.parameters(), lr=0.05)
two_views = Lichens(lambda im: [random_crop(im), random_crop(im).flip(2)])

for (v1, v2), labels in DataLoader(two_views, batch_size=8, shuffle=True):
    h = backbone(torch.cat([v1, v2]))
    z = F.normalize(projector(h), dim=1)
    both = labels.repeat(2)
    eye = torch.eye(len(z), dtype=torch.bool)
    log_prob = (z @ z.T / 0.1).masked_fill(eye, -1e9).log_softmax(1)
    positives = (both[:, None] == both[None]) & ~eye
    con_loss = -((log_prob * positives).sum(1) / positives.sum(1)).mean()
    opt.zero_grad()
    con_loss.backward()
    F.cross_entropy(online_probe(h.detach()), both).backward()
    opt.step()

# %% linear evaluation
model = nn.Sequential(backbone, nn.Linear(32, len(set(species))))
for p in backbone.parameters():
    p.requires_grad = False
eval_opt = torch.optim.Adam(model[1].parameters())
for images, targets in DataLoader(Lichens(random_crop), batch_size=8):
    loss = F.cross_entropy(model(images), targets)
    eval_opt.zero_grad()
    loss.backward()
    eval_opt.step()
print(loss.item())
