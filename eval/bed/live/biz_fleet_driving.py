from dataclasses import dataclass, field

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

EVENTS = {10: "cruise", 20: "hard_brake", 30: "swerve"}


@dataclass
class TelematicsConfig:
    signals: list = field(default_factory=lambda: ["ax", "ay", "az", "speed"])
    window: int = 20
    batch_size: int = 6
    weight_decay: float = 1e-3


def read_trip(rng, length):
    return {name: rng.normal(size=length) for name in ["ax", "ay", "az", "speed", "yaw"]}


def cut_windows(trip, code, cfg):
    table = np.stack([trip[name] for name in cfg.signals], axis=1).astype("float32")
    label = list(EVENTS).index(code)
    starts = range(0, len(table) - cfg.window + 1, cfg.window)
    return [(torch.from_numpy(table[s : s + cfg.window]), label) for s in starts]


class EventNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv1d(4, 12, 5),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(12, 16, 3),
            nn.ReLU(),
        )
        self.head = nn.Linear(16 * 6, len(EVENTS))

    def forward(self, x):
        x = self.encoder(x.permute(0, 2, 1))
        return self.head(x.flatten(1))


class EventTrainer:
    def __init__(self, cfg):
        self.cfg, self.net = cfg, EventNet()
        self.criterion = nn.CrossEntropyLoss()
        self.optimizer = torch.optim.SGD(self.net.parameters(), lr=0.01)

    def l2(self):
        return sum(p.pow(2).sum() for p in self.net.parameters())

    def fit(self, windows):
        for signals, events in DataLoader(windows, self.cfg.batch_size, shuffle=True):
            loss = self.criterion(self.net(signals), events) + self.cfg.weight_decay * self.l2()
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()

    @torch.no_grad()
    def validate(self, windows):
        losses = [self.criterion(self.net(x), y) for x, y in DataLoader(windows, batch_size=4)]
        return torch.stack(losses).mean().item()


torch.manual_seed(14)
rng = np.random.default_rng(14)
cfg = TelematicsConfig()
windows = []
for length, code in [(90, 10), (107, 20), (133, 30)]:
    windows += cut_windows(read_trip(rng, length), code, cfg)
trainer = EventTrainer(cfg)
trainer.fit(windows)
print(trainer.validate(windows[::2]))
