import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(7)
signals = [torch.randn(n) for n in (120, 120, 131, 120, 126, 120, 120, 140)]
dataset = [(s[:120], i % 3) for i, s in enumerate(signals)]


class CNN1D(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv1d(1, 6, 5)
        self.conv2 = nn.Conv1d(6, 12, 5)
        self.fc = nn.Linear(12 * 27, 3)

    def forward(self, x):
        x = F.max_pool1d(F.relu(self.conv1(x)), 2)
        x = F.max_pool1d(F.relu(self.conv2(x)), 2)
        x = x.view(x.size(0), -1)
        return self.fc(x)


model = CNN1D()
for batch, label in DataLoader(dataset, batch_size=4):
    out = model(batch.unsqueeze(1))
    F.cross_entropy(out, label).backward()
