import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(23)


class Windows(Dataset):
    def __init__(self, series, length):
        self.series, self.length = series, length

    def __len__(self):
        return len(self.series) - self.length

    def __getitem__(self, i):
        window = self.series[i : i + self.length + 1]
        return window[:-1], (window[-1, 0] > 0).long()


class Trend(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv1d(5, 8, 3, padding=1)
        self.lstm = nn.LSTM(8, 12, num_layers=2, batch_first=True)
        self.fc = nn.Linear(12, 2)

    def forward(self, x):
        x = self.conv(x.transpose(1, 2))
        _, (h, _) = self.lstm(x.transpose(1, 2))
        return self.fc(h[-1])


model = Trend()
for x, y in DataLoader(Windows(torch.randn(42, 5), 10), batch_size=16):
    nn.CrossEntropyLoss()(model(x), y).backward()
