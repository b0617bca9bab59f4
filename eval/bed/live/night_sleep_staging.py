import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

rng = np.random.default_rng(15)
torch.manual_seed(15)
SEQ, N_STAGES = 5, 5
STAGE_OF = {"W": 0, "1": 1, "2": 2, "3": 3, "4": 3, "R": 4}
MONTAGE = ["Fpz-Cz", "Pz-Oz", "EOG", "EMG"]
PICKS = ["Fpz-Cz", "EOG"]
nights = [
    (rng.normal(size=(n, len(MONTAGE), 160)), rng.choice([*STAGE_OF, "?"], n)) for n in (27, 33, 24)
]


def spectrogram(epochs):
    flat = torch.tensor(epochs, dtype=torch.float32).flatten(0, 1)
    spec = torch.stft(flat, 30, hop_length=16, window=torch.hann_window(30), return_complex=True)
    return spec.abs().log1p().unflatten(0, epochs.shape[:2])


def sequences(night):
    signals, hypnogram = night
    signals = signals[:, [MONTAGE.index(name) for name in PICKS]]
    stages = torch.tensor([STAGE_OF.get(s, -100) for s in hypnogram])
    pieces = zip(spectrogram(signals).split(SEQ), stages.split(SEQ), strict=True)
    return [(x, y) for x, y in pieces if len(y) == SEQ]


class SleepNet(nn.Module):
    def __init__(self, in_channels):
        super().__init__()
        self.cnn = nn.Sequential(
            nn.Conv2d(in_channels, 6, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(6, 12, 3, padding=1),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
        )
        self.context = nn.LSTM(12, 9, batch_first=True, bidirectional=True)
        self.stage = nn.Linear(2 * 9, N_STAGES)

    def forward(self, x):
        batch, seq = x.shape[:2]
        features = self.cnn(x.flatten(0, 1)).view(batch, seq, -1)
        out, _ = self.context(features)
        return self.stage(out)


train_set = [piece for night in nights for piece in sequences(night)]
model = SleepNet(in_channels=len(PICKS))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters())
for epoch in range(2):
    for x, y in DataLoader(train_set, batch_size=4, shuffle=True):
        logits = model(x)
        loss = criterion(logits.view(-1, N_STAGES), y.view(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
