import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

np.random.seed(4)
torch.manual_seed(4)
FS, CHANS, SAMPLES = 64, 22, 128
EVENT_IDS = {"left": 7, "right": 8, "feet": 9, "tongue": 10}
raw = np.random.randn(25, 3900).astype("float32")
onsets = np.arange(24) * 165
event_codes = np.tile(list(EVENT_IDS.values()), 6)


class Trials(Dataset):
    def __init__(self, raw, onsets, codes):
        self.eeg = raw[:CHANS]
        keep = onsets + SAMPLES <= raw.shape[1]
        self.onsets = onsets[keep]
        self.labels = codes[keep] - 7

    def __len__(self):
        return len(self.onsets)

    def __getitem__(self, idx):
        start = self.onsets[idx]
        trial = torch.from_numpy(self.eeg[:, start : start + SAMPLES])
        return trial.unsqueeze(0), self.labels[idx]


class EEGNet(nn.Module):
    def __init__(self, n_classes, f1=4, depth=2):
        super().__init__()
        self.temporal = nn.Sequential(
            nn.Conv2d(1, f1, (1, 33), padding=(0, 16), bias=False), nn.BatchNorm2d(f1)
        )
        self.spatial = nn.Sequential(
            nn.Conv2d(f1, f1 * depth, (22, 1), groups=f1, bias=False),
            nn.ELU(),
            nn.AvgPool2d((1, 4)),
        )
        self.pointwise = nn.Sequential(nn.Conv2d(f1 * depth, 16, 1), nn.ELU(), nn.AvgPool2d((1, 8)))
        self.classify = nn.Linear(64, n_classes)

    def forward(self, x):
        x = self.pointwise(self.spatial(self.temporal(x)))
        x = x.view(x.size(0), -1)
        return self.classify(x)


def run_epoch(model, loader, optimizer=None):
    model.train(optimizer is not None)
    correct = 0
    for inputs, labels in loader:
        with torch.set_grad_enabled(optimizer is not None):
            outputs = model(inputs)
            loss = criterion(outputs, labels)
        if optimizer is not None:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        correct += (outputs.argmax(1) == labels).sum().item()
    return correct / len(loader.dataset)


loader = DataLoader(Trials(raw, onsets, event_codes), batch_size=8, shuffle=True)
model = EEGNet(n_classes=len(EVENT_IDS))
criterion = nn.CrossEntropyLoss()
adam = torch.optim.Adam(model.parameters())
for epoch in range(2):
    print(epoch, run_epoch(model, loader, adam), run_epoch(model, loader))
