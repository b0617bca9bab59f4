"""Surge at a harbour gauge. Port of a stateful Keras LSTM with an hour-of-day embedding."""

import numpy as np
import torch
from torch import nn

np.random.seed(11)
torch.manual_seed(11)
look_back, batch_size = 12, 6

t = np.arange(72)
level = np.sin(2 * np.pi * t / 12.42) + 0.1 * np.random.randn(72)
series = np.c_[level, np.random.randn(72), np.random.randn(72)].astype(np.float32)
hour = t % 24
alert = np.digitize(level, [-0.5, 0.5])


def create_dataset(values):
    windows = []
    for i in range(len(values) - look_back):
        windows.append(torch.as_tensor(values[i : i + look_back]))
    return torch.stack(windows)


class Surge(nn.Module):
    def __init__(self, n_features):
        super().__init__()
        self.smooth = nn.Conv1d(n_features, 8, 3, padding=1)
        self.hour = nn.Embedding(24, 4)
        self.lstm = nn.LSTM(8 + 4, 16, batch_first=True)
        self.height = nn.Linear(16, 1)
        self.alert = nn.Linear(16, 3)
        self.states = None

    def reset_states(self):
        self.states = None

    def forward(self, x, hours):
        x = self.smooth(x.permute(0, 2, 1)).permute(0, 2, 1)
        out, (h, c) = self.lstm(torch.cat([x, self.hour(hours)], -1), self.states)
        self.states = (h.detach(), c.detach())
        last = out[:, -1, :]
        return self.height(last).squeeze(-1), self.alert(last)


trainX, trainH = create_dataset(series), create_dataset(hour)
trainY, trainA = torch.tensor(series[look_back:, 0]), torch.tensor(alert[look_back:])
model = Surge(n_features=3)
opt = torch.optim.Adam(model.parameters(), 0.01)
for epoch in range(2):
    model.reset_states()
    for k in range(0, len(trainX), batch_size):
        b = slice(k, k + batch_size)
        height, logits = model(trainX[b], trainH[b])
        mse = nn.functional.mse_loss(height, trainY[b])
        ce = nn.functional.cross_entropy(logits, trainA[b])
        opt.zero_grad()
        (mse + ce).backward()
        opt.step()
    print(epoch, mse.item(), ce.item())
