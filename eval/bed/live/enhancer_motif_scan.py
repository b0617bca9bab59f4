import random

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

random.seed(2)
torch.manual_seed(2)
WINDOW = 40
BASES = {"A": 0, "C": 1, "G": 2, "T": 3}
TISSUES = ["liver", "heart", "cortex"]
STATES = {"quiescent": 0, "poised": 1, "active": 2}

peaks = []
for i in range(24):
    seq = "".join(random.choices("ACGTN", [6, 6, 6, 6, 1], k=random.randint(34, 60)))
    peaks.append((seq, TISSUES[i % 3], random.choice(list(STATES))))


def one_hot_encode(seq):
    arr = np.zeros((len(seq), 4), dtype=np.float32)
    for i, base in enumerate(seq):
        if base in BASES:
            arr[i, BASES[base]] = 1
    return arr


class Peaks(Dataset):
    def __len__(self):
        return len(peaks)

    def __getitem__(self, i):
        seq, tissue, state = peaks[i]
        seq = seq[:WINDOW].ljust(WINDOW, "N")
        return torch.from_numpy(one_hot_encode(seq).T), TISSUES.index(tissue), STATES[state]


class MotifNet(nn.Module):
    def __init__(self, n_motifs=10, width=9):
        super().__init__()
        self.scan = nn.Conv1d(4, n_motifs, width)
        self.pool = nn.MaxPool1d(4)
        self.tissue = nn.Embedding(len(TISSUES), 5)
        self.head = nn.Linear(n_motifs * ((WINDOW - width + 1) // 4) + 5, 3)

    def forward(self, x, tissue):
        hits = self.pool(self.scan(x).relu()).flatten(1)
        return self.head(torch.cat([hits, self.tissue(tissue)], dim=1))


model = MotifNet()
optimizer = torch.optim.Adam(model.parameters())
loss_fn = nn.CrossEntropyLoss()
for x, tissue, y in DataLoader(Peaks(), batch_size=6):
    fwd, rev = model(x, tissue), model(x.flip(1, 2), tissue)
    loss = loss_fn((fwd + rev) / 2, y)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

model.requires_grad_(False)
design = torch.zeros(1, 4, WINDOW, requires_grad=True)
designer = torch.optim.Adam([design], lr=0.1)
for _ in range(4):
    pwm = design.softmax(1)
    activity = model(pwm, torch.tensor([0]))[0, 2]
    designer.zero_grad()
    (-activity).backward()
    designer.step()
print("".join("ACGT"[b] for b in design[0].argmax(0)))
