from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset

OUTCOMES = {"human": 0, "voicemail": 1, "fax": 2, "silence": 3}


@dataclass
class AudioConfig:
    samples: int = 480
    n_fft: int = 32
    channels: int = 6
    batch_size: int = 4


def fix_length(wave, samples):
    return F.pad(wave, (0, max(0, samples - wave.shape[-1])))[..., :samples]


def log_spectrogram(wave, n_fft):
    window = torch.hann_window(n_fft)
    return torch.stft(wave, n_fft, window=window, return_complex=True).abs().log1p()


class Calls(Dataset):
    def __init__(self, cfg):
        self.cfg = cfg
        self.waves = [torch.randn(2, n) for n in (400, 520, 480, 610) * 2]
        self.outcomes = list(OUTCOMES) * 2

    def __len__(self):
        return len(self.waves)

    def __getitem__(self, i):
        wave = self.waves[i].mean(0, keepdim=True)
        wave = fix_length(wave, self.cfg.samples)
        return log_spectrogram(wave, self.cfg.n_fft), OUTCOMES[self.outcomes[i]]


class Screener(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.conv = nn.Sequential(nn.Conv2d(1, cfg.channels, 3), nn.ReLU(), nn.MaxPool2d(3))
        self.gru = nn.GRU(cfg.channels * 5, 16, batch_first=True)
        self.classifier = nn.Linear(16, len(OUTCOMES))

    def forward(self, spec):
        frames = self.conv(spec).flatten(1, 2).transpose(1, 2)
        _, last = self.gru(frames)
        return self.classifier(last[-1])


def run_epoch(model, loader, optimizer=None):
    training = optimizer is not None
    model.train(training)
    correct = 0
    for spec, outcome in loader:
        with torch.set_grad_enabled(training):
            logits = model(spec)
            loss = F.cross_entropy(logits, outcome)
        if training:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        correct += (logits.argmax(1) == outcome).sum().item()
    return correct / len(loader.dataset)


torch.manual_seed(7)
cfg = AudioConfig()
loader = DataLoader(Calls(cfg), batch_size=cfg.batch_size)
model = Screener(cfg)
optimizer = torch.optim.Adam(model.parameters())
for _ in range(2):
    print(run_epoch(model, loader, optimizer), run_epoch(model, loader))
