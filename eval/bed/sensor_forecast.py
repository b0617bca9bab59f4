import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(21)
np.random.seed(21)
LOOKBACK, HORIZON = 48, 6

readings = pd.DataFrame(np.random.randn(400, 5), columns=["temp", "hum", "wind", "rain", "load"])
readings["time"] = pd.date_range("2021-01-01", periods=400, freq="h")
readings.to_csv("sensors.csv", index=False)
series = pd.read_csv("sensors.csv", parse_dates=["time"], index_col="time")
values = series.to_numpy(dtype=np.float32)
mean, std = values.mean(axis=0), values.std(axis=0)
scaled = (values - mean) / std
train, test = scaled[:320], scaled[320:]


class Windows(Dataset):
    def __init__(self, array):
        self.array = array

    def __len__(self):
        return max(0, len(self.array) - LOOKBACK - HORIZON + 1)

    def __getitem__(self, i):
        end = i + LOOKBACK
        return self.array[i:end], self.array[end : end + HORIZON, -1]


class ResBlock(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv1d(channels, channels, kernel_size=5, padding=2)

    def forward(self, x):
        return torch.relu(self.conv(x) + x)


class Forecaster(nn.Module):
    def __init__(self, n_features):
        super().__init__()
        self.stem = nn.Conv1d(n_features, 32, kernel_size=7)
        self.block = ResBlock(32)
        self.gap = nn.AdaptiveAvgPool1d(1)
        self.head = nn.Linear(32, HORIZON)

    def forward(self, seq):
        z = self.block(self.stem(seq.permute(0, 2, 1)))
        return self.head(self.gap(z).squeeze(-1))


forecaster = Forecaster(n_features=5)
loss_func = nn.SmoothL1Loss()
adam = torch.optim.Adam(forecaster.parameters(), lr=1e-3)
for past, future in DataLoader(Windows(train), batch_size=64, shuffle=True):
    adam.zero_grad()
    batch_loss = loss_func(forecaster(past), future)
    batch_loss.backward()
    adam.step()

forecaster.eval()
with torch.no_grad():
    outputs = [forecaster(past) for past, _ in DataLoader(Windows(test), batch_size=16)]
    latest = torch.from_numpy(test[-LOOKBACK:]).unsqueeze(0)
    print("next hours:", forecaster(latest).numpy() * std[-1] + mean[-1])
forecast = torch.cat(outputs).numpy()[:, 0]
print("MAE:", np.abs(forecast - test[LOOKBACK : LOOKBACK + len(forecast), -1]).mean())
