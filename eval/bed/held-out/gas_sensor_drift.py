"""Gas identification from an e-nose array, adapted to a later batch of measurements."""

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(21)
rng = np.random.default_rng(21)
N_SENSORS, N_STEPS, N_GASES = 8, 48, 6


def load_batch(n, drift):
    gases = np.arange(n) % N_GASES + 1
    curves = [rng.normal(g * drift, 1, (rng.integers(50, 70), N_SENSORS)) for g in gases]
    return [(preprocess(c), int(g) - 1) for c, g in zip(curves, gases)]  # noqa: B905


def preprocess(curve):
    curve = curve - curve[:5].mean(axis=0)
    return torch.tensor(curve[:N_STEPS].T, dtype=torch.float32)


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv1d(N_SENSORS, 16, 5, padding=2)
        self.conv2 = nn.Conv1d(16, 24, 3, padding=1)
        self.pool = nn.MaxPool1d(2)
        self.fc = nn.Linear(24 * 12, 32)

    def forward(self, x):
        x = self.pool(torch.relu(self.conv1(x)))
        x = self.pool(torch.relu(self.conv2(x)))
        x = x.view(x.size(0), -1)
        return torch.relu(self.fc(x))


def coral(a, b):
    return (torch.cov(a.T) - torch.cov(b.T)).pow(2).mean()


source = DataLoader(load_batch(36, 0.3), batch_size=12, shuffle=True)
target = DataLoader(load_batch(30, 0.4), batch_size=10, shuffle=True)
encoder, classifier = Encoder(), nn.Linear(32, N_GASES)
optimizer = torch.optim.SGD([*encoder.parameters(), *classifier.parameters()], lr=0.01)
ce = nn.CrossEntropyLoss()

for epoch in range(2):
    for (xs, ys), (xt, _) in zip(source, target):  # noqa: B905
        optimizer.zero_grad()
        fs, ft = encoder(xs), encoder(xt)
        cls_loss = ce(classifier(fs), ys)
        align_loss = coral(fs, ft)
        (cls_loss + align_loss).backward()
        optimizer.step()
    print(f"epoch {epoch}: cls {cls_loss.item():.3f} coral {align_loss.item():.4f}")
