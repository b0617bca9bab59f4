"""Online recognition of surgical phases and visible instruments from frame features."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn


@dataclass
class Config:
    feature_dim: int = 18
    hidden: int = 10
    phases: int = 7
    instruments: int = 4
    max_frames: int = 40
    chunk: int = 8


class PhaseNet(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.reduce = nn.Conv1d(cfg.feature_dim, cfg.hidden, 1)
        self.time = nn.Embedding(cfg.max_frames, cfg.hidden)
        self.lstm = nn.LSTM(cfg.hidden, cfg.hidden, batch_first=True)
        self.phase = nn.Linear(cfg.hidden, cfg.phases)
        self.instrument = nn.Linear(cfg.hidden, cfg.instruments)
        self.state = None

    def forward(self, features, start):
        x = self.reduce(features.transpose(1, 2)).transpose(1, 2)
        x = x + self.time(torch.arange(start, start + x.size(1)))
        x, state = self.lstm(x, self.state)
        self.state = tuple(s.detach() for s in state)
        return self.phase(x), self.instrument(x)


class OnlineTrainer:
    def __init__(self, cfg):
        self.cfg, self.net = cfg, PhaseNet(cfg)
        self.extractor = nn.Sequential(nn.Flatten(), nn.Linear(3 * 6 * 6, 18), nn.ReLU()).eval()
        self.opt = torch.optim.Adam(self.net.parameters(), lr=1e-3)

    @torch.no_grad()
    def extract(self, frames):
        return self.extractor(frames).unsqueeze(0)

    def train_video(self, frames, phases, instruments):
        features = self.extract(frames)
        self.net.state = None
        for start in range(0, len(frames), self.cfg.chunk):
            window = slice(start, start + self.cfg.chunk)
            phase_out, instrument_out = self.net(features[:, window], start)
            loss = F.cross_entropy(phase_out[0], phases[window])
            loss = loss + F.binary_cross_entropy_with_logits(instrument_out[0], instruments[window])
            self.opt.zero_grad()
            loss.backward()
            self.opt.step()
        return loss.item()


def load_video(n):
    phases = torch.arange(n) * 7 // n
    return torch.rand(n, 3, 6, 6), phases, torch.randint(2, (n, 4)).float()


if __name__ == "__main__":
    torch.manual_seed(8)
    trainer = OnlineTrainer(Config())
    for n_frames in (24, 36):
        print(trainer.train_video(*load_video(n_frames)))
