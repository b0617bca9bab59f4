"""Unsupervised registration of T1 volumes to an atlas, with an auxiliary tissue head."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(5)
SHAPE = (8, 12, 12)
TISSUES = [0, 2, 3, 41]


def load_subject(depth):
    volume = torch.rand(1, depth, 12, 12)
    aseg = torch.tensor(TISSUES)[torch.randint(4, SHAPE)]
    volume = F.interpolate(volume[None], SHAPE, mode="trilinear")[0]
    return volume, torch.bucketize(aseg, torch.tensor(TISSUES))


class Register(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Conv3d(2, 6, 3, padding=1), nn.LeakyReLU(0.2))
        self.flow = nn.Conv3d(6, 3, 3, padding=1)
        self.tissue = nn.Conv3d(6, len(TISSUES), 1)

    def forward(self, moving, fixed):
        h = self.body(torch.cat([moving, fixed], dim=1))
        return 0.1 * self.flow(h), self.tissue(h)


def warp(volume, flow):
    eye = torch.eye(3, 4).expand(len(volume), 3, 4)
    grid = F.affine_grid(eye, volume.shape, align_corners=False)
    return F.grid_sample(volume, grid + flow.permute(0, 2, 3, 4, 1), align_corners=False)


subjects = [load_subject(d) for d in (10, 14, 10, 12)]
atlas = nn.Parameter(torch.rand(1, 1, *SHAPE))
net = Register()
opt = torch.optim.Adam([*net.parameters(), atlas], 1e-3)
for moving, seg in DataLoader(subjects, batch_size=2):
    fixed = atlas.sigmoid().expand(len(moving), -1, -1, -1, -1)
    flow, tissue = net(moving, fixed)
    similarity = F.mse_loss(warp(moving, flow), fixed)
    auxiliary = F.cross_entropy(tissue, seg)
    opt.zero_grad()
    (similarity + auxiliary).backward()
    opt.step()

# refine the field of one subject
scan, template = subjects[0][0][None], atlas.detach().sigmoid()
field = net(scan, template)[0].detach().requires_grad_()
refiner = torch.optim.Adam([field], 1e-2)
for _ in range(3):
    error = F.mse_loss(warp(scan, field), template)
    refiner.zero_grad()
    error.backward()
    refiner.step()
print(error.item())
