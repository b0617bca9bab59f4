import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

np.random.seed(8)
torch.manual_seed(8)
WINDOW = 40
GRIPS = [0, 2, 3, 7]
recordings = [(np.random.randn(n, 8), g) for n, g in zip([130, 95, 170, 120], GRIPS, strict=True)]


class EMGWindows(Dataset):
    def __init__(self, recordings):
        self.items = []
        for signal, grip in recordings:
            for start in range(0, len(signal) - WINDOW + 1, WINDOW):
                self.items.append((signal[start : start + WINDOW], GRIPS.index(grip)))

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        window, label = self.items[index]
        return torch.tensor(window, dtype=torch.float32), label


class CNN1D(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.layer1 = nn.Sequential(nn.Conv1d(8, 16, 5), nn.ReLU(), nn.MaxPool1d(2))
        self.layer2 = nn.Sequential(nn.Conv1d(16, 32, 3), nn.ReLU(), nn.MaxPool1d(2))
        self.fc = nn.Linear(32 * 8, n_classes)

    def forward(self, x):
        out = self.layer1(x.permute(0, 2, 1))
        out = self.layer2(out)
        out = out.view(out.size(0), -1)
        return self.fc(out)


def run_epoch(model, loader, optimizer, phase):
    model.train(phase == "train")
    for signals, labels in loader:
        with torch.set_grad_enabled(phase == "train"):
            loss = nn.functional.cross_entropy(model(signals), labels)
        if phase == "train":
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    print(phase, round(loss.item(), 3))


model = CNN1D(len(GRIPS))
optimizer = torch.optim.Adam(model.parameters())
loader = DataLoader(EMGWindows(recordings), batch_size=6, shuffle=True)
for phase in ["train", "val"]:
    run_epoch(model, loader, optimizer, phase)
