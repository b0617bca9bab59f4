# Direction of the next mid-price move from order book snapshots, retrained walk-forward.
import numpy as np
import torch
import torch.nn as nn

np.random.seed(30)
torch.manual_seed(30)
LEVELS, LOOKBACK, TICKS = 3, 10, 90

book = np.random.randn(TICKS, 4 * LEVELS).astype("float32")
mid = 100 + 0.01 * np.cumsum(np.random.choice([-1, 0, 1], TICKS + 1))
move = np.sign(np.round(np.diff(mid), 4)).astype("int64")
spread_ticks = np.random.geometric(0.3, TICKS)


class Windows(torch.utils.data.Dataset):
    def __init__(self, start, stop):
        self.ends = range(max(start, LOOKBACK), stop)

    def __len__(self):
        return len(self.ends)

    def __getitem__(self, k):
        t = self.ends[k]
        x = torch.from_numpy(book[max(t - LOOKBACK, 0) : t])
        return x[None], min(spread_ticks[t], 5), move[t] + 1


class BookNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.price_size = nn.Conv2d(1, 4, (1, 2), stride=(1, 2))
        self.sides = nn.Conv2d(4, 6, (1, 2), stride=(1, 2))
        self.spread = nn.Embedding(6, 14)
        self.lstm = nn.LSTM(6 * LEVELS, 14, batch_first=True)
        self.fc = nn.Linear(14, 3)

    def forward(self, x, spread):
        x = self.sides(torch.relu(self.price_size(x)))
        x, _ = self.lstm(x.permute(0, 2, 1, 3).flatten(2))
        return self.fc(x[:, -1] + self.spread(spread))


model = BookNet()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for split in (40, 64):
    running = 0
    for x, spread, y in torch.utils.data.DataLoader(Windows(0, split), batch_size=8):
        optimizer.zero_grad()
        loss = criterion(model(x, spread), y)
        loss.backward()
        optimizer.step()
        running += loss.item()
    with torch.no_grad():
        ahead = torch.utils.data.DataLoader(Windows(split, split + 20), batch_size=20)
        x_test, spread_test, y_test = next(iter(ahead))
        test_loss = criterion(model(x_test, spread_test), y_test)
    print(split, running, test_loss.item())
