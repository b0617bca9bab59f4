import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(7)
rng = np.random.default_rng(7)
images = [rng.integers(0, 256, (n, n, 3), dtype=np.uint8) for n in (16, 20, 24, 16)]
masks = [(im[..., 0] > 128).astype(np.uint8) * 255 for im in images]


class SegData(Dataset):
    def __len__(self):
        return len(images)

    def __getitem__(self, i):
        image = torch.from_numpy(images[i][:16, :16]).permute(2, 0, 1) / 255
        mask = torch.from_numpy(masks[i][:16, :16] // 255).long()
        return image, mask


class UNet(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.enc = nn.Conv2d(3, 8, 3, padding=1)
        self.down = nn.Conv2d(8, 16, 3, stride=2, padding=1)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.dec = nn.Conv2d(16, n_classes, 3, padding=1)

    def forward(self, x):
        x1 = self.enc(x).relu()
        x2 = self.up(self.down(x1).relu())
        return self.dec(torch.cat([x1, x2], dim=1))


net = UNet(n_classes=2)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(net.parameters())
for image, mask in DataLoader(SegData(), batch_size=2):
    optimizer.zero_grad()
    loss = criterion(net(image), mask)
    loss.backward()
    optimizer.step()
