import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(17)
CONTEXT, HORIZON, WIDTH = 14, 4, 12


def windows(store, sales):
    day = torch.arange(len(sales))
    month = (day // 3) % 12 + 1
    promo = (day % 7 == 5).float()
    features = torch.stack([sales / sales.mean(), promo], dim=1)
    for start in range(0, len(sales) - CONTEXT - HORIZON + 1, 5):
        cut = start + CONTEXT
        yield {
            "store": store,
            "past": features[start:cut],
            "month": month[cut] - 1,
            "future": features[cut : cut + HORIZON, 0],
        }


class Forecaster(nn.Module):
    def __init__(self, n_stores):
        super().__init__()
        self.store = nn.Embedding(n_stores, 3)
        self.month = nn.Embedding(12, 2)
        self.conv = nn.Conv1d(2, 8, kernel_size=3, padding=1)
        self.encoder = nn.GRU(8, WIDTH, batch_first=True)
        self.decoder = nn.GRUCell(1 + 3 + 2, WIDTH)
        self.proj = nn.Linear(WIDTH, 1)

    def forward(self, batch):
        x = F.gelu(self.conv(batch["past"].permute(0, 2, 1)))
        state = self.encoder(x.permute(0, 2, 1))[1][-1]
        static = torch.cat([self.store(batch["store"]), self.month(batch["month"])], 1)
        value, steps = batch["past"][:, -1, :1], []
        for _ in range(HORIZON):
            state = self.decoder(torch.cat([value, static], 1), state)
            value = self.proj(state)
            steps.append(value)
        return torch.cat(steps, 1)


def smape(pred, true):
    return (2 * (pred - true).abs() / (pred.abs() + true.abs() + 1e-6)).mean()


def run_epoch(model, loader, optimizer=None):
    total = 0
    with torch.set_grad_enabled(optimizer is not None):
        for batch in loader:
            loss = smape(model(batch), batch["future"])
            if optimizer is not None:
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            total += loss.item()
    return total / len(loader)


series = [torch.poisson(torch.full((length,), 20.0)) for length in (52, 47, 61)]
samples = [w for store, sales in enumerate(series) for w in windows(store, sales)]
train, valid = DataLoader(samples[:-4], batch_size=6), DataLoader(samples[-4:], batch_size=4)
net = Forecaster(len(series))
adam = torch.optim.Adam(net.parameters(), lr=1e-2)
for epoch in range(2):
    print(epoch, run_epoch(net, train, adam), run_epoch(net, valid))
