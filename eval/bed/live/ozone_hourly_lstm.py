# %%
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
rng = np.random.default_rng(0)
hours = np.arange(90)
table = np.stack([np.sin(hours / p) + rng.normal(0, 0.1, 90) for p in (4, 7, 9, 13, 20)], 1)
mean, std = table.mean(0), table.std(0)
scaled = ((table - mean) / std).astype("float32")
LOOKBACK, HORIZON = 24, 3


# %%
class Windows(Dataset):
    def __init__(self, values):
        self.values = torch.from_numpy(values)

    def __len__(self):
        return len(self.values) - LOOKBACK - HORIZON + 1

    def __getitem__(self, i):
        end = i + LOOKBACK
        return self.values[i:end], self.values[end : end + HORIZON, 0]


class CNNLSTM(nn.Module):
    def __init__(self, n_features, hidden=20):
        super().__init__()
        self.conv = nn.Conv1d(n_features, 12, kernel_size=3, padding=1)
        self.lstm = nn.LSTM(12, hidden, num_layers=2, batch_first=True)
        self.fc = nn.Linear(hidden, HORIZON)
        self.state = None

    def forward(self, x):
        x = torch.relu(self.conv(x.permute(0, 2, 1))).permute(0, 2, 1)
        out, self.state = self.lstm(x, self.state)
        return self.fc(out[:, -1])


# %%
loader = DataLoader(Windows(scaled), batch_size=16, shuffle=True)
model = CNNLSTM(n_features=5)
criterion = nn.MSELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(2):
    for x, y in loader:
        model.state = None
        optimizer.zero_grad()
        pred = model(x)
        loss = criterion(pred, y)
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())

# %%
model.state = None
with torch.no_grad():
    latest = torch.from_numpy(scaled[-LOOKBACK:]).unsqueeze(0)
    print(model(latest).numpy() * std[0] + mean[0])
