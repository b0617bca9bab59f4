import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

np.random.seed(17)
torch.manual_seed(17)
RATINGS = ["AAA", "AA", "A", "BBB", "BB", "B", "D"]
RATIOS = ["leverage", "coverage", "margin", "liquidity", "size"]
QUARTERS = 8

issuers = [
    {
        "ratios": np.random.randn(np.random.randint(8, 14), len(RATIOS)),
        "gics": [10, 15, 20, 35, 40][i % 5],
        "rating": RATINGS[i % 7],
    }
    for i in range(30)
]
sectors = {code: i for i, code in enumerate(sorted({f["gics"] for f in issuers}))}


def to_row(firm):
    history = torch.tensor(firm["ratios"][-QUARTERS:], dtype=torch.float32)
    return history, sectors[firm["gics"]], RATINGS.index(firm["rating"])


class RatingModel(nn.Module):
    def __init__(self, n_ratings, hidden=12):
        super().__init__()
        self.sector = nn.Embedding(len(sectors), 3)
        self.trend = nn.Conv1d(len(RATIOS), 6, kernel_size=2)
        self.gru = nn.GRU(6, hidden, num_layers=2, batch_first=True)
        self.out = nn.Linear(hidden, n_ratings)
        self.sector_bias = nn.Linear(3, n_ratings)

    def forward(self, history, sector):
        changes = self.trend(history.transpose(1, 2)).transpose(1, 2)
        _, h_n = self.gru(changes)
        logits = self.out(h_n[-1])
        return logits + self.sector_bias(self.sector(sector))

    def fit(self, firms, epochs=2):
        optimiser = torch.optim.AdamW(self.parameters(), lr=0.01)
        loader = DataLoader([to_row(f) for f in firms], batch_size=10)
        for _ in range(epochs):
            total = 0.0
            for history, sector, rating in loader:
                optimiser.zero_grad()
                logits = self(history, sector)
                loss = nn.functional.cross_entropy(logits, rating)
                loss.backward()
                optimiser.step()
                total += loss.item()
            print("log loss", total / len(loader))
        return self

    def default_probability(self, history, sector):
        return self(history, sector).softmax(-1)[:, -1]


model = RatingModel(len(RATINGS)).fit(issuers)
history, sector, _ = to_row(issuers[0])
history = history.unsqueeze(0).requires_grad_()
pd_1y = model.default_probability(history, torch.tensor([sector]))
pd_1y.sum().backward()
print(dict(zip(RATIOS, history.grad[0, -1].tolist(), strict=True)))
