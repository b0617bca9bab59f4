import torch
from torch import nn
from torch.utils.data import DataLoader

CFG = {"n_fft": 64, "hop": 32, "bands": 16, "clip": 992, "species": 4, "batch": 5, "seed": 6}


class LogBands(nn.Module):
    def __init__(self):
        super().__init__()
        self.bank = nn.Parameter(torch.rand(CFG["bands"], CFG["n_fft"] // 2 + 1))
        self.register_buffer("window", torch.hann_window(CFG["n_fft"]))

    def forward(self, wave):
        spec = torch.stft(wave, CFG["n_fft"], CFG["hop"], window=self.window, return_complex=True)
        return torch.log1p(self.bank.abs() @ spec.abs())


class CRNN(nn.Module):
    def __init__(self, n_out):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(1, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2d((4, 1)))
        self.gru = nn.GRU(6 * CFG["bands"] // 4, 10, batch_first=True, bidirectional=True)
        self.classifier = nn.Linear(2 * 10, n_out)

    def forward(self, spec):
        maps = self.cnn(spec.unsqueeze(1))
        frames, _ = self.gru(maps.flatten(1, 2).transpose(1, 2))
        return self.classifier(frames)


def make_clip(seconds):
    wave = torch.randn(int(seconds * 1000))
    wave = wave.repeat(2)[: CFG["clip"]]
    marks = torch.zeros(len(wave) // CFG["hop"] + 1, dtype=torch.long)
    marks[4:12] = torch.randint(1, CFG["species"] + 1, ())
    return wave, marks


def main():
    torch.manual_seed(CFG["seed"])
    clips = [make_clip(0.6 + 0.05 * i) for i in range(15)]
    front, model = LogBands(), CRNN(CFG["species"] + 1)
    with torch.no_grad():
        reference = front(torch.stack([wave for wave, _ in clips]))
    mean, std = reference.mean(), reference.std()
    optimizer = torch.optim.Adam([*front.parameters(), *model.parameters()], lr=3e-3)
    criterion = nn.CrossEntropyLoss()
    for epoch in range(2):
        for wave, marks in DataLoader(clips, batch_size=CFG["batch"]):
            logits = model((front(wave) - mean) / std)
            loss = criterion(logits.flatten(0, 1), marks.flatten())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(f"{epoch}: {loss.item():.3f}")


main()
