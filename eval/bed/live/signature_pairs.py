import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.utils.data import DataLoader, Dataset

random.seed(1)
torch.manual_seed(1)
rng = np.random.default_rng(1)
scans = [rng.integers(0, 256, (30, 48 + 6 * (i % 4), 3), dtype=np.uint8) for i in range(12)]
writers = [i // 3 for i in range(12)]


def to_tensor(scan):
    img = torch.from_numpy(scan).permute(2, 0, 1).float().div(255)
    img = img.mean(0, keepdim=True)
    return F.interpolate(img.unsqueeze(0), size=(16, 32)).squeeze(0)


class PairDataset(Dataset):
    def __len__(self):
        return len(scans)

    def __getitem__(self, i):
        j = random.randrange(len(scans))
        label = torch.tensor(float(writers[i] != writers[j]))
        return to_tensor(scans[i]), to_tensor(scans[j]), label, writers[i]


class SiameseNetwork(nn.Module):
    def __init__(self, num_writers):
        super().__init__()
        self.cnn = nn.Sequential(
            nn.Conv2d(1, 4, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(4, 8, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
        )
        self.fc = nn.Linear(8 * 4 * 8, 20)
        self.who = nn.Linear(20, num_writers)

    def forward_once(self, x):
        x = self.cnn(x)
        return self.fc(x.view(x.size(0), -1))

    def forward(self, input1, input2):
        return self.forward_once(input1), self.forward_once(input2)


def contrastive_loss(a, b, label, margin=2.0):
    dist = F.pairwise_distance(a, b)
    return torch.mean((1 - label) * dist**2 + label * F.relu(margin - dist) ** 2)


net = SiameseNetwork(len(set(writers)))
optimizer = optim.Adam(net.parameters(), lr=5e-4)
for img0, img1, label, writer in DataLoader(PairDataset(), batch_size=6, shuffle=True):
    optimizer.zero_grad()
    out0, out1 = net(img0, img1)
    pair_loss = contrastive_loss(out0, out1, label)
    id_loss = F.cross_entropy(net.who(out0), writer)
    (pair_loss + id_loss).backward()
    optimizer.step()

net.eval()
query, reference = to_tensor(scans[0]).unsqueeze(0), to_tensor(scans[1]).unsqueeze(0)
print("dissimilarity", F.pairwise_distance(*net(query, reference)).item())
