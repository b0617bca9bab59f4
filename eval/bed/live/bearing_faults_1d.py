import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(21)
rng = np.random.default_rng(21)
WINDOW = 64
recordings = [(rng.normal(size=(200 + 30 * k, 2)).astype("float32"), k + 1) for k in range(4)]


def make_windows(recordings):
    samples = []
    for signal, fault_code in recordings:
        for start in range(0, len(signal) - WINDOW + 1, WINDOW):
            piece = torch.from_numpy(signal[start : start + WINDOW])
            samples.append((piece, fault_code - 1))
    return samples


class FaultNet(nn.Module):
    def __init__(self, n_sensors, n_classes):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv1d(n_sensors, 8, kernel_size=9, padding=4),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(8, 12, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.MaxPool1d(2),
        )
        self.lstm = nn.LSTM(12, 10, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(2 * 10, n_classes)

    def forward(self, x):
        x = self.features(x.permute(0, 2, 1))
        out, _ = self.lstm(x.transpose(1, 2))
        return self.fc(out[:, -1, :])


class FaultClassifier:
    def __init__(self, n_classes, l2=1e-4):
        self.net = FaultNet(2, n_classes)
        self.l2 = l2
        self.loss_fn = nn.CrossEntropyLoss()
        self.optimizer = torch.optim.Adam(self.net.parameters())

    def fit(self, loader, epochs=2):
        for epoch in range(epochs):
            self.net.train()
            for x, y in loader:
                penalty = sum(p.pow(2).sum() for p in self.net.parameters())
                loss = self.loss_fn(self.net(x), y) + self.l2 * penalty
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
            print(epoch, self.score(loader))
        return self

    def score(self, loader):
        self.net.eval()
        with torch.no_grad():
            hits = [(self.net(xb).argmax(1) == yb).float() for xb, yb in loader]
        return torch.cat(hits).mean().item()


train_loader = DataLoader(make_windows(recordings), batch_size=6, shuffle=True)
FaultClassifier(n_classes=4).fit(train_loader)
