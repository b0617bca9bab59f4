import copy

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(15)
tiles = torch.rand(8, 13, 20, 20)
land_use = torch.tensor([0, 1, 2, 3, 4, 5, 2, 1])
RGB = [3, 2, 1]


def augment(tile, size=12):
    side = int(torch.randint(10, 20, ()))
    crop = tile[RGB, :side, :side]
    return F.interpolate(crop[None], size=size, mode="bilinear")[0]


class MoCo(nn.Module):
    def __init__(self, dim=10, queue_size=16):
        super().__init__()
        self.backbone = nn.Sequential(nn.Conv2d(3, 24, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
        self.encoder_q = nn.Sequential(self.backbone, nn.Flatten(), nn.Linear(24, dim))
        self.encoder_k = copy.deepcopy(self.encoder_q)
        self.register_buffer("queue", F.normalize(torch.randn(queue_size, dim)))

    def forward(self, im_q, im_k):
        q = F.normalize(self.encoder_q(im_q))
        k = F.normalize(self.encoder_k(im_k)).detach()
        logits = torch.cat([(q * k).sum(1, keepdim=True), q @ self.queue.T], 1) / 0.2
        self.queue = torch.cat([k, self.queue])[: len(self.queue)]
        return logits, torch.zeros(len(q), dtype=torch.long)


moco = MoCo()
optimizer = torch.optim.SGD(moco.encoder_q.parameters(), lr=0.03)
for view1, view2 in DataLoader([(augment(t), augment(t)) for t in tiles], batch_size=4):
    loss = F.cross_entropy(*moco(view1, view2))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

linear = nn.Linear(24, 6)
optimizer = torch.optim.SGD(linear.parameters(), lr=0.1)
for x, y in DataLoader(list(zip(tiles, land_use, strict=True)), batch_size=4):
    five_crops = x[:, RGB].unfold(3, 12, 2).permute(0, 3, 1, 2, 4)
    with torch.no_grad():
        feats = moco.backbone(five_crops.flatten(0, 1)).flatten(1)
    out = linear(feats)
    out = out.view(len(x), 5, -1).mean(1)
    loss = F.cross_entropy(out, y)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
