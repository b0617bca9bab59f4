import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset

rng = np.random.default_rng(5)
torch.manual_seed(5)
LENGTH = 200
RHYTHMS = ["N", "A", "O", "~"]
records = [
    {"signal": rng.normal(size=(rng.integers(170, 300), 2)), "rhythm": RHYTHMS[i % 4]}
    for i in range(30)
]


def fix_length(sig):
    if len(sig) < LENGTH:
        sig = np.pad(sig, ((0, LENGTH - len(sig)), (0, 0)))
    return sig[:LENGTH]


class ECGDataset(Dataset):
    def __init__(self, records):
        self.records = records

    def __len__(self):
        return len(self.records)

    def __getitem__(self, i):
        record = self.records[i]
        sig = fix_length(record["signal"])
        sig = (sig - sig.mean(0)) / sig.std(0)
        return torch.tensor(sig.T, dtype=torch.float32), RHYTHMS.index(record["rhythm"])


class RhythmNet(nn.Module):
    def __init__(self, leads=2, classes=4):
        super().__init__()
        self.conv1 = nn.Conv1d(leads, 8, 5, padding=2)
        self.conv2 = nn.Conv1d(8, 16, 5, padding=2)
        self.pool = nn.MaxPool1d(2)
        self.fc1 = nn.Linear(16 * 50, 32)
        self.fc2 = nn.Linear(32, classes)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(-1, 16 * 50)
        return self.fc2(F.relu(self.fc1(x)))


train_dl = DataLoader(ECGDataset(records[:24]), batch_size=8, shuffle=True)
test_ds = ECGDataset(records[24:])
net = RhythmNet()
opt = torch.optim.Adam(net.parameters(), 1e-3)
for epoch in range(2):
    running = 0.0
    for signals, labels in train_dl:
        opt.zero_grad()
        loss = F.cross_entropy(net(signals), labels)
        loss.backward()
        opt.step()
        running += loss.item()
    print(epoch, running / len(train_dl))

net.eval()
strip, _ = test_ds[0]
strip = strip.unsqueeze(0).requires_grad_()
logits = net(strip)
maps = {}
for k, rhythm in enumerate(RHYTHMS):
    (grad,) = torch.autograd.grad(logits[0, k], strip, retain_graph=True)
    maps[rhythm] = grad.abs().amax(1).squeeze()
print({rhythm: int(m.argmax()) for rhythm, m in maps.items()})
