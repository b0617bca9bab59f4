import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
rng = np.random.default_rng(0)
ORGANS = ["liver", "tumour"]


class Slices(Dataset):
    def __init__(self, sizes):
        self.scans = [rng.normal(40, 120, (s, s)).astype("float32") for s in sizes]
        grey = np.array([0, 127, 255], dtype="uint8")
        self.masks = [rng.choice(grey, (s, s)) for s in sizes]

    def __len__(self):
        return len(self.scans)

    def __getitem__(self, i):
        image = torch.from_numpy(np.clip(self.scans[i], -100, 200) / 200)[None]
        mask = torch.from_numpy(self.masks[i] // 127)[None]
        image = F.interpolate(image[None], size=32, mode="bilinear")[0]
        mask = F.interpolate(mask[None].float(), size=32)[0]
        return image, mask[0].long()


def double_conv(a, b):
    return nn.Sequential(
        nn.Conv2d(a, b, 3, padding=1), nn.BatchNorm2d(b), nn.ReLU(), nn.Conv2d(b, b, 3, padding=1)
    )


class UNet(nn.Module):
    def __init__(self, in_channels=3, n_classes=2):
        super().__init__()
        self.down = double_conv(in_channels, 8)
        self.bottom = double_conv(8, 16)
        self.up = nn.Upsample(scale_factor=2)
        self.merge = double_conv(16 + 8, 8)
        self.out = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        skip = self.down(x)
        x = self.up(self.bottom(F.max_pool2d(skip, 2)))
        return self.out(self.merge(torch.cat([x, skip], dim=1)))


def dice_loss(logits, target):
    pred = logits.softmax(1)[:, 1:].sum(1)
    truth = (target > 0).float()
    return 1 - (2 * (pred * truth).sum() + 1) / (pred.sum() + truth.sum() + 1)


model = UNet(in_channels=1, n_classes=len(ORGANS) + 1)
optimizer = torch.optim.Adam(model.parameters(), 1e-3)
loader = DataLoader(Slices([40, 40, 48, 40, 36, 40, 40, 48]), batch_size=4)
for epoch in range(3):
    criterion = nn.CrossEntropyLoss() if epoch < 2 else dice_loss
    for images, masks in loader:
        logits = model(images)
        loss = criterion(logits, masks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
