import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

np.random.seed(0)
torch.manual_seed(0)

days = 92
rain = np.random.gamma(1.0, 2.0, days)
level = np.convolve(rain, [0.5, 0.3, 0.2], mode="same")
temp = 10 + np.random.randn(days)
data = np.column_stack([level, rain, temp]).astype("float32")
data = (data - data.mean(0)) / data.std(0)
change = np.diff(level, prepend=level[0])
trend = np.where(change > 0.3, 1, np.where(change < -0.3, -1, 0)) + 1

lookback = 12
batch_size = 10
hidden_size = 14


class GaugeDataset(Dataset):
    def __len__(self):
        return len(data) - lookback

    def __getitem__(self, i):
        return torch.from_numpy(data[i : i + lookback]), trend[i + lookback]


class LSTM(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(3, hidden_size, num_layers=2, batch_first=True)
        self.fc = nn.Linear(hidden_size, 3)
        self.hidden = None

    def forward(self, x):
        out, (h, c) = self.lstm(x, self.hidden)
        self.hidden = (h.detach(), c.detach())
        return self.fc(out[:, -1, :])


model = LSTM()
loss_function = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
train_loader = DataLoader(GaugeDataset(), batch_size=batch_size, drop_last=True)

for epoch in range(2):
    model.hidden = None
    correct = 0
    for seq, labels in train_loader:
        optimizer.zero_grad()
        y_pred = model(seq)
        single_loss = loss_function(y_pred, labels)
        single_loss.backward()
        optimizer.step()
        correct += (y_pred.argmax(1) == labels).sum().item()
    print(f"epoch {epoch} loss {single_loss.item():.4f} correct {correct}")
