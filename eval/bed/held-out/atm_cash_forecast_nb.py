# %%
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(7)
np.random.seed(7)
days = np.arange(110)
withdrawn = 50 + 20 * np.sin(days * 2 * np.pi / 7) + np.random.randn(110)
payday = (days % 30 == 0).astype(float)
data = np.column_stack([(withdrawn - withdrawn.mean()) / withdrawn.std(), payday])
weekday = days % 7 + 1
lookback, horizon, batch_size = 14, 3, 8


# %%
class Windows(Dataset):
    def __len__(self):
        return len(data) - lookback - horizon + 1

    def __getitem__(self, i):
        end = i + lookback
        x = torch.FloatTensor(data[i:end])
        dow = torch.LongTensor(weekday[i:end] - 1)
        return x, dow, torch.FloatTensor(data[end : end + horizon, 0])


loader = DataLoader(Windows(), batch_size=batch_size, drop_last=True)


# %%
class CashNet(nn.Module):
    def __init__(self, n_features, hidden_size=20):
        super().__init__()
        self.dow = nn.Embedding(7, 3)
        self.conv = nn.Conv1d(n_features + 3, 10, kernel_size=3, padding=1)
        self.lstm = nn.LSTM(10, hidden_size, batch_first=True)
        self.linear = nn.Linear(hidden_size, horizon)
        self.hidden = None

    def forward(self, x, dow):
        x = torch.cat([x, self.dow(dow)], dim=2)
        x = torch.relu(self.conv(x.permute(0, 2, 1))).permute(0, 2, 1)
        out, self.hidden = self.lstm(x, self.hidden)
        return self.linear(out[:, -1, :])


model = CashNet(n_features=2)
loss_fn = nn.MSELoss()
optimiser = torch.optim.Adam(model.parameters(), lr=0.01)

# %%
for epoch in range(2):
    for x, dow, y in loader:
        model.hidden = None
        optimiser.zero_grad()
        pred = model(x, dow)
        loss = loss_fn(pred, y)
        loss.backward()
        optimiser.step()
    print(epoch, loss.item())
