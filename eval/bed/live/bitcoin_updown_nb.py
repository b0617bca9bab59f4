# %% Will the price go down, stay flat or go up tomorrow?
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

np.random.seed(7)
torch.manual_seed(7)
df = pd.DataFrame(np.random.randn(70, 4).cumsum(0), columns=["Open", "High", "Low", "Close"])
df["weekday"] = pd.date_range("2023-01-02", periods=70).dayofweek
df["move"] = np.digitize(df.Close.diff().shift(-1).fillna(0), [-0.4, 0.4])
columns = ["Open", "High", "Low", "Close"]
lookback = 14


# %%
class Windows(Dataset):
    def __init__(self, frame):
        self.x = torch.tensor(frame[columns].to_numpy(copy=True), dtype=torch.float32)
        self.day = torch.tensor(frame.weekday.values, dtype=torch.long)
        self.y = torch.tensor(frame.move.values)

    def __len__(self):
        return len(self.x) - lookback

    def __getitem__(self, i):
        return self.x[i : i + lookback], self.day[i], self.y[i : i + lookback][-1]


loader = DataLoader(Windows(df), batch_size=8)


# %%
class PriceNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv1d(4, 10, kernel_size=3)
        self.gru = nn.GRU(10, 16, num_layers=2, batch_first=True)
        self.day = nn.Embedding(7, 3)
        self.fc = nn.Linear(16, 3)
        self.hidden = None

    def forward(self, x, day):
        x = self.conv(x.permute(0, 2, 1)).relu()
        out, h = self.gru(x.transpose(1, 2), self.hidden)
        self.hidden = h.detach()
        return self.fc(out[:, -1, :]) + self.day(day)


model = PriceNet()
loss_function = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.001)

# %%
for epoch in range(2):
    for seq, day, target in loader:
        optimizer.zero_grad()
        single_loss = loss_function(model(seq, day), target)
        single_loss.backward()
        optimizer.step()
    print(f"epoch: {epoch} loss: {single_loss.item():.5f}")
