from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset

DEFECTS = ["ok", "bridge", "void", "tombstone"]


@dataclass
class LineConfig:
    crop: int = 16
    batch_size: int = 6
    lr: float = 1e-3


def grab_frames(rng):
    sizes = [(20, 20), (24, 18), (20, 20), (22, 30)] * 3
    return [rng.integers(0, 255, (h, w, 3), dtype=np.uint8) for h, w in sizes]


def preprocess(frame, size):
    image = torch.from_numpy(frame).float().div(255).permute(2, 0, 1)
    return F.interpolate(image[None], size=(size, size), mode="bilinear")[0]


class JointDataset(Dataset):
    def __init__(self, frames, labels, cfg):
        self.frames, self.labels, self.cfg = frames, labels, cfg

    def __len__(self):
        return len(self.frames)

    def __getitem__(self, i):
        return preprocess(self.frames[i], self.cfg.crop), self.labels[i]


class Inspector(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 8, 3, padding=1)
        self.conv2 = nn.Conv2d(8, 16, 3, padding=1)
        self.fc = nn.Linear(16 * 4 * 4, n_classes)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = x.view(-1, 16 * 4 * 4)
        return self.fc(x)


def build_model():
    model = Inspector(n_classes=10)
    model.requires_grad_(False)
    model.fc = nn.Linear(model.fc.in_features, len(DEFECTS))
    return model


def train(model, loader, cfg):
    optimizer = torch.optim.SGD(model.parameters(), lr=cfg.lr, momentum=0.9)
    for images, labels in loader:
        loss = F.cross_entropy(model(images), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


torch.manual_seed(1)
cfg = LineConfig()
frames = grab_frames(np.random.default_rng(1))
dataset = JointDataset(frames, [i % 4 for i in range(len(frames))], cfg)
model = build_model()
train(model, DataLoader(dataset, batch_size=cfg.batch_size), cfg)
with torch.no_grad():
    live = preprocess(frames[0], cfg.crop).unsqueeze(0)
    print(DEFECTS[model(live).argmax().item()])
