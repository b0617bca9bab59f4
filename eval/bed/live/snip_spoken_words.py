import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(27)
recordings = [torch.randn(c, n) for c, n in [(2, 900), (2, 800), (1, 1100), (2, 850)]]
class_ids = [0, 1, 4, 7]
index_of = {c: i for i, c in enumerate(class_ids)}


def preprocess(waveform):
    waveform = waveform.mean(0, keepdim=True)
    waveform = waveform[:, :800]
    spec = torch.stft(waveform, 64, 32, window=torch.hann_window(64), return_complex=True)
    return spec.abs().log1p()


data = [(preprocess(w), index_of[c]) for w, c in zip(recordings, class_ids, strict=True)]
model = nn.Sequential(
    nn.Conv2d(1, 8, 3),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(8, len(class_ids)),
)
for specs, target in DataLoader(data, batch_size=4):
    nn.functional.cross_entropy(model(specs), target).backward()
