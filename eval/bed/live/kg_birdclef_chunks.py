from dataclasses import dataclass

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset


@dataclass
class Config:
    sr: int = 160
    duration: int = 2
    n_fft: int = 30
    in_chans: int = 3
    num_classes: int = 6


cfg = Config()
torch.manual_seed(11)
species = ["amecro", "barswa", "comrav", "houspa", "norcar", "sonspa"]
name2label = {name: i for i, name in enumerate(species)}
lengths = [700, 250, 900, 640, 1200, 500, 810, 660]
recordings = [(torch.randn(2 if i == 5 else 1, n), species[i % 6]) for i, n in enumerate(lengths)]


class BirdDataset(Dataset):
    def __len__(self):
        return len(recordings)

    def __getitem__(self, i):
        audio, primary_label = recordings[i]
        audio = audio.mean(0, keepdim=True)
        samples = 2 * cfg.duration * cfg.sr
        audio = F.pad(audio, (0, max(0, samples - audio.size(1))))
        return audio[:, :samples], name2label[primary_label]


class BirdModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("window", torch.hann_window(cfg.n_fft))
        self.backbone = nn.Sequential(nn.Conv2d(cfg.in_chans, 10, 3, 2, 1), nn.ReLU())
        self.att = nn.Conv1d(10, 1, 1)
        self.head = nn.Linear(10, cfg.num_classes)

    def forward(self, wave):
        bs = wave.size(0)
        chunks = wave.reshape(-1, cfg.duration * cfg.sr)
        with torch.no_grad():
            spec = torch.stft(chunks, cfg.n_fft, window=self.window, return_complex=True)
            image = spec.abs().log1p().unsqueeze(1)
            image = image.repeat(1, 3, 1, 1)
        x = self.backbone(image).mean(2)
        x = (x * self.att(x).softmax(-1)).sum(-1)
        logits = self.head(x)
        return logits.view(bs, -1, cfg.num_classes).amax(1)


model = BirdModel()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for wave, target in DataLoader(BirdDataset(), batch_size=4):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(wave), target, label_smoothing=0.05)
    loss.backward()
    optimizer.step()

model.eval()
soundscape = torch.randn(1500)
with torch.no_grad():
    step = cfg.duration * cfg.sr
    windows = [F.pad(w, (0, step - len(w))) for w in soundscape.split(step)]
    probs = model(torch.stack(windows)).softmax(1)
print([species[i] for i in probs.argmax(1)])
