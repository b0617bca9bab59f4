import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

np.random.seed(6)
torch.manual_seed(6)
cfg = {"terrains": 4, "imu_len": 20, "gears": 3, "batch": 5}


def read_log(k):
    """One wheel revolution: camera frame, depth map, IMU burst, gear (-1, 0, 1), terrain mask."""
    rgb = np.random.rand(16, 16, 3).astype(np.float32)
    depth = np.random.rand(16, 16).astype(np.float32)
    imu = np.random.randn(np.random.randint(20, 26), 6).astype(np.float32)
    mask = np.random.choice([0, 1, 2, 3, 255], (16, 16))
    return rgb, depth, imu, k % 3 - 1, mask


def to_sample(rgb, depth, imu, gear, mask):
    frame = np.dstack([rgb, depth]).transpose(2, 0, 1)
    imu = imu[: cfg["imu_len"]]
    return frame, imu.T, gear + 1, mask


class TerrainNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc = nn.Conv2d(4, 8, 3, padding=1)
        self.vibration = nn.Sequential(nn.Conv1d(6, 10, 5), nn.ReLU(), nn.AdaptiveAvgPool1d(1))
        self.gear = nn.Embedding(cfg["gears"], 8)
        self.film = nn.Linear(10, 8)
        self.dec = nn.Conv2d(8 + 4, cfg["terrains"], 1)

    def forward(self, frame, imu, gear):
        gain = self.film(self.vibration(imu).squeeze(-1)) + self.gear(gear)
        features = F.relu(self.enc(frame)) * gain[:, :, None, None]
        return self.dec(torch.cat([features, frame], dim=1))


def train_one_epoch(net, loader, optimizer):
    net.train()
    for frame, imu, gear, mask in loader:
        logits = net(frame, imu, gear)
        loss = F.cross_entropy(logits, mask, ignore_index=255)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def pixel_accuracy(net, loader):
    net.eval()
    with torch.no_grad():
        hits = [net(f, i, g).argmax(1) == m for f, i, g, m in loader]
    return torch.cat(hits).float().mean().item()


loader = DataLoader([to_sample(*read_log(k)) for k in range(13)], batch_size=cfg["batch"])
net = TerrainNet()
optimizer = torch.optim.Adam(net.parameters())
for epoch in range(2):
    train_one_epoch(net, loader, optimizer)
    print(epoch, pixel_accuracy(net, loader))
