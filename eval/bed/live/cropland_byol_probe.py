import copy
import random

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset

random.seed(13)
torch.manual_seed(13)
CROP_CODES = [1, 5, 24, 36]
scenes = [(torch.rand(10, 14 + i % 3, 16), CROP_CODES[i % 4]) for i in range(12)]


def augment(img):
    size = random.randint(8, 13)
    top, left = random.randint(0, img.shape[1] - size), random.randint(0, 16 - size)
    crop = img[:, top : top + size, left : left + size]
    return F.interpolate(crop[None], size=12)[0]


class Patches(Dataset):
    def __len__(self):
        return len(scenes)

    def __getitem__(self, i):
        img, code = scenes[i]
        img = img[[2, 1, 0]]
        return augment(img), augment(img), CROP_CODES.index(code)


backbone = nn.Sequential(
    nn.Conv2d(3, 24, 3), nn.BatchNorm2d(24), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
)
online = nn.Sequential(backbone, nn.Linear(24, 32), nn.ReLU(), nn.Linear(32, 8))
predictor = nn.Linear(8, 8)
teacher = copy.deepcopy(online)
for p in teacher.parameters():
    p.requires_grad = False

loader = DataLoader(Patches(), batch_size=6, shuffle=True)
optimizer = torch.optim.SGD([*online.parameters(), *predictor.parameters()], lr=0.05)
for v1, v2, _ in loader:
    p1, p2 = predictor(online(torch.cat([v1, v2]))).chunk(2)
    loss1 = 2 - 2 * F.cosine_similarity(p1, teacher(v2)).mean()
    loss2 = 2 - 2 * F.cosine_similarity(p2, teacher(v1)).mean()
    optimizer.zero_grad()
    (loss1 + loss2).backward()
    optimizer.step()
    for new, old in zip(online.parameters(), teacher.parameters(), strict=True):
        old.data.lerp_(new.data, 0.01)

# Linear evaluation
backbone.eval()
feats, targets = [], []
for view, _, y in loader:
    feats.append(backbone(view).detach())
    targets.append(y)
feats, targets = torch.cat(feats), torch.cat(targets)
probe = nn.Linear(24, len(CROP_CODES))
probe_opt = torch.optim.Adam(probe.parameters(), lr=0.01)
for _ in range(5):
    probe_loss = F.cross_entropy(probe(feats), targets)
    probe_opt.zero_grad()
    probe_loss.backward()
    probe_opt.step()
