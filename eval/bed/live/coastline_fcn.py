import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(3)
rng = np.random.default_rng(3)
NUM_CLASSES = 3
tiles = []
for h, w in [(24, 24), (24, 24), (24, 20), (18, 24), (24, 24), (24, 24)]:
    bands = rng.random((4, h, w), dtype=np.float32)
    tiles.append((bands, rng.choice([0, 1, 2, 255], (h, w), p=[0.4, 0.3, 0.25, 0.05])))


def prepare(bands, mask):
    image, mask = torch.from_numpy(bands), torch.from_numpy(mask).long()
    image = image[:, :16, :16]
    mask = mask[:16, :16]
    return image, mask


def block(cin, cout):
    return nn.Sequential(nn.Conv2d(cin, cout, 3, padding=1), nn.BatchNorm2d(cout), nn.ReLU())


class SegNet(nn.Module):
    def __init__(self, n_channels, n_classes):
        super().__init__()
        self.down1 = block(n_channels, 8)
        self.down2 = block(8, 16)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.merge = block(16, 8)
        self.outc = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        x1 = self.down1(x)
        x2 = self.down2(F.max_pool2d(x1, 2))
        x = torch.cat([self.up(x2), x1], dim=1)
        return self.outc(self.merge(x))


def dice_loss(logits, mask):
    sea = logits.softmax(1)[:, 1]
    truth = (mask == 1).float()
    return 1 - (2 * (sea * truth).sum() + 1) / (sea.sum() + truth.sum() + 1)


loader = DataLoader([prepare(*t) for t in tiles], batch_size=2)
model = SegNet(4, NUM_CLASSES)
criterion = nn.CrossEntropyLoss(ignore_index=255)
opt = torch.optim.Adam(model.parameters(), 1e-3)
for loss_fn in (criterion, dice_loss):
    for images, masks in loader:
        pred = model(images)
        loss = loss_fn(pred, masks)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(loss.item())
