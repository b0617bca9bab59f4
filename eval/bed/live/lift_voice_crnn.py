import torch
from torch import nn
from torch.nn import functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(8)
COMMANDS = ["up", "down", "open", "close", "alarm"]
N_SAMPLES = 1600
recordings = [(torch.randn(2 if i % 5 == 3 else 1, 1300 + 40 * i), i % 5) for i in range(12)]


class Commands(Dataset):
    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        wave, label = self.items[index]
        wave = wave.mean(0, keepdim=True)
        wave = wave[:, :N_SAMPLES]
        wave = F.pad(wave, (0, max(0, N_SAMPLES - wave.size(1))))
        spec = torch.stft(wave, 62, 50, window=torch.hann_window(62), return_complex=True)
        return spec.abs().log1p(), label


class CRNN(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.cnn = nn.Sequential(
            nn.Conv2d(1, 4, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(4, 8, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
        )
        self.project = nn.Linear(64, 24)
        self.gru = nn.GRU(24, 16, num_layers=2, batch_first=True)
        self.classifier = nn.Linear(16, n_classes)

    def forward(self, spec):
        x = self.cnn(spec).flatten(1, 2).transpose(1, 2)
        _, h = self.gru(self.project(x))
        return self.classifier(h[-1])


def train(model, loader):
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3)
    for spec, label in loader:
        output = model(spec)
        loss = F.cross_entropy(output, label)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        print(f"loss {loss.item():.3f}")


if __name__ == "__main__":
    train(CRNN(len(COMMANDS)), DataLoader(Commands(recordings), batch_size=6))
