from dataclasses import dataclass

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset


@dataclass
class ForecastConfig:
    lookback: int = 10
    horizon: int = 3
    hidden: int = 12
    batch_size: int = 8


def load_history(days=60):
    t = torch.arange(days)
    units = torch.sin(t / 3) + 0.1 * torch.randn(days)
    promo = (t % 9 == 0).float()
    month = t // 5 + 1
    return torch.stack([units, promo], dim=1), month - 1


class Windows(Dataset):
    def __init__(self, values, month, cfg):
        self.values, self.month, self.cfg = values, month, cfg

    def __len__(self):
        return len(self.values) - self.cfg.lookback - self.cfg.horizon + 1

    def __getitem__(self, i):
        end = i + self.cfg.lookback
        return self.values[i:end], self.month[i:end], self.values[end : end + self.cfg.horizon, 0]


class DemandNet(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.month = nn.Embedding(12, 3)
        self.smooth = nn.Conv1d(2 + 3, 8, kernel_size=3, padding=1)
        self.lstm = nn.LSTM(8, cfg.hidden, batch_first=True)
        self.head = nn.Linear(cfg.hidden, cfg.horizon)
        self.state = None

    def forward(self, values, month):
        x = torch.cat([values, self.month(month)], dim=-1)
        x = self.smooth(x.transpose(1, 2)).relu().transpose(1, 2)
        out, state = self.lstm(x, self.state)
        self.state = tuple(s.detach() for s in state)
        return self.head(out[:, -1])


def wape(forecast, actual):
    return (forecast - actual).abs().sum() / actual.abs().sum()


class Forecaster:
    def __init__(self, cfg):
        self.cfg, self.net = cfg, DemandNet(cfg)
        self.optimizer = torch.optim.Adam(self.net.parameters(), lr=3e-3)

    def fit(self, values, month):
        windows = Windows(values, month, self.cfg)
        for x, m, y in DataLoader(windows, self.cfg.batch_size, drop_last=False):
            loss = wape(self.net(x, m), y)
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
        return loss.item()


torch.manual_seed(3)
print(Forecaster(ForecastConfig()).fit(*load_history()))
