"""Mineral identification from Raman spectra, and a Lorentzian fit of the strongest band."""

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

np.random.seed(1)
torch.manual_seed(1)
BANDS = {"quartz": 465, "calcite": 1086, "gypsum": 1008, "anatase": 144}
grid = np.linspace(100, 1200, 64)


def measure(mineral):
    shift = np.linspace(90, 1250, np.random.choice([100, 128, 150]))
    counts = 1 / (1 + ((shift - BANDS[mineral]) / 30) ** 2)
    return shift, counts + 0.02 * np.random.randn(len(shift))


class Spectra(Dataset):
    def __init__(self, minerals):
        self.scans = [measure(m) for m in minerals]
        self.y = [list(BANDS).index(m) for m in minerals]

    def __len__(self):
        return len(self.scans)

    def __getitem__(self, i):
        shift, counts = self.scans[i]
        counts = np.interp(grid, shift, counts)
        return torch.tensor(counts).float().unsqueeze(0), self.y[i]


class RamanNet(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.conv1 = nn.Conv1d(1, 8, 5, padding=2)
        self.conv2 = nn.Conv1d(8, 12, 5, padding=2)
        self.pool = nn.MaxPool1d(2)
        self.fc = nn.Linear(12 * 16, n_classes)

    def forward(self, x):
        x = self.pool(torch.relu(self.conv1(x)))
        x = self.pool(torch.relu(self.conv2(x)))
        x = x.view(-1, self.fc.in_features)
        return self.fc(x)


dataset = Spectra(list(BANDS) * 6)
net = RamanNet(n_classes=4)
sgd = torch.optim.SGD(net.parameters(), lr=0.05, momentum=0.9)
for spectra, minerals in DataLoader(dataset, batch_size=8, shuffle=True):
    sgd.zero_grad()
    nn.CrossEntropyLoss()(net(spectra), minerals).backward()
    sgd.step()

nu, observed = torch.tensor(grid).float(), dataset[0][0].squeeze()
theta = torch.tensor([450.0, 3.0], requires_grad=True)
lbfgs = torch.optim.LBFGS([theta], max_iter=5, line_search_fn="strong_wolfe")


def closure():
    lbfgs.zero_grad()
    centre, gamma = theta[0], theta[1].exp()
    chi2 = ((1 / (1 + ((nu - centre) / gamma) ** 2) - observed) ** 2).sum()
    chi2.backward()
    return chi2


lbfgs.step(closure)
print(theta.tolist())
