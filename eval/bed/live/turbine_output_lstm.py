import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(1)
rng = np.random.default_rng(1)
LOOKBACK, HORIZON, HIDDEN, BATCH = 24, 6, 20, 16
scada = pd.DataFrame(rng.normal(size=(125, 4)), columns=["power", "wind", "pitch", "temp"])
mean, std = scada.mean(), scada.std()
scaled = (scada - mean) / std


class Windows(Dataset):
    def __init__(self, frame):
        self.values = torch.tensor(frame.to_numpy(), dtype=torch.float32)

    def __len__(self):
        return len(self.values) - LOOKBACK - HORIZON + 1

    def __getitem__(self, i):
        past = self.values[i : i + LOOKBACK]
        future = self.values[i + LOOKBACK : i + LOOKBACK + HORIZON, 0]
        return past, future


class Forecaster(nn.Module):
    def __init__(self, n_features):
        super().__init__()
        self.conv = nn.Conv1d(n_features, 12, kernel_size=3, padding=1)
        self.lstm = nn.LSTM(12, HIDDEN, batch_first=True)
        self.head = nn.Linear(HIDDEN, HORIZON)
        self.state = None

    def forward(self, x):
        x = torch.relu(self.conv(x.permute(0, 2, 1)))
        out, (h, c) = self.lstm(x.transpose(1, 2), self.state)
        self.state = (h.detach(), c.detach())
        return self.head(out[:, -1, :])


def to_kilowatts(t):
    return t * std["power"] + mean["power"]


loader = DataLoader(Windows(scaled), batch_size=BATCH, drop_last=True)
net = Forecaster(scaled.shape[1])
opt = torch.optim.Adam(net.parameters(), lr=1e-3)
mse = nn.MSELoss()
for epoch in range(2):
    net.state = None
    for past, future in loader:
        opt.zero_grad()
        pred = net(past)
        loss = mse(to_kilowatts(pred), to_kilowatts(future))
        loss.backward()
        opt.step()
    print(f"epoch {epoch}: {loss.item():.3f}")

net.eval()
net.state = None
recent = torch.tensor(scaled.tail(LOOKBACK).to_numpy(), dtype=torch.float32)
with torch.no_grad():
    print(to_kilowatts(net(recent.unsqueeze(0))))
