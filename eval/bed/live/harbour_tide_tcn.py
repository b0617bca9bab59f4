import numpy as np
import torch
from torch import nn
from torch.nn import functional as F


class CausalConv(nn.Module):
    def __init__(self, c_in, c_out, dilation):
        super().__init__()
        self.left = 2 * dilation
        self.conv = nn.Conv1d(c_in, c_out, 3, dilation=dilation)

    def forward(self, x):
        return F.gelu(self.conv(F.pad(x, (self.left, 0))))


class TCN(nn.Module):
    def __init__(self, channels, horizon):
        super().__init__()
        self.month = nn.Embedding(12, 3)
        layers, c_in = [], 1
        for level, c_out in enumerate(channels):
            layers.append(CausalConv(c_in, c_out, 2**level))
            c_in = c_out
        self.network = nn.Sequential(*layers)
        self.linear = nn.Linear(channels[-1] + 3, horizon)

    def forward(self, x, month):
        last = self.network(x)[:, :, -1]
        return self.linear(torch.cat([last, self.month(month)], dim=1))


class TideForecaster:
    def __init__(self, window=20, horizon=4):
        self.window, self.horizon = window, horizon
        self.net = TCN([8, 12, 16], horizon)

    def fit(self, levels, months, epochs=3):
        series = torch.tensor(levels, dtype=torch.float32)
        starts = range(self.window, len(series) - self.horizon + 1)
        x = torch.stack([series[s - self.window : s] for s in starts]).unsqueeze(1)
        y = torch.stack([series[s : s + self.horizon] for s in starts])
        month = torch.tensor(months[list(starts)]) - 1
        optimizer = torch.optim.Adam(self.net.parameters(), lr=0.01)
        for _ in range(epochs):
            forecast = self.net(x, month)
            loss = F.l1_loss(forecast, y)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return self

    def predict(self, levels, month):
        recent = torch.tensor(levels[-self.window :], dtype=torch.float32).view(1, 1, -1)
        with torch.no_grad():
            return self.net(recent, torch.tensor([month - 1]))[0].numpy()


torch.manual_seed(9)
days = np.arange(72)
levels, months = np.sin(days / 2.3), days // 6 + 1
forecaster = TideForecaster().fit(levels, months)
print(forecaster.predict(levels, 12))
print(forecaster.fit(levels[20:], months[20:]).predict(levels, 1))
