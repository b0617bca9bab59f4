from dataclasses import dataclass

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


@dataclass
class Config:
    numeric: tuple = ("tenure", "seats", "logins", "tickets", "mrr")
    emb_dim: int = 4
    hidden: int = 24
    n_outcomes: int = 3
    batch_size: int = 16
    epochs: int = 2


def load_accounts(cfg, n=48):
    plan = torch.arange(n) % 4
    region = torch.randint(0, 6, (n,))
    outcome = torch.arange(n) % 3
    return torch.randn(n, len(cfg.numeric)), torch.stack([plan, region], 1), outcome


class RiskNet(nn.Module):
    def __init__(self, cfg, cardinalities):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(c, cfg.emb_dim) for c in cardinalities)
        width = len(cfg.numeric) + cfg.emb_dim * len(cardinalities)
        self.mlp = nn.Sequential(
            nn.Linear(width, cfg.hidden), nn.ReLU(), nn.Linear(cfg.hidden, cfg.n_outcomes)
        )

    def forward(self, numeric, codes):
        embedded = [table(codes[:, i]) for i, table in enumerate(self.tables)]
        return self.mlp(torch.cat([numeric, *embedded], dim=1))


class RiskModel:
    def __init__(self, cfg):
        self.cfg = cfg
        self.criterion = nn.CrossEntropyLoss()

    def fit(self, numeric, codes, outcome):
        cardinalities = [int(column.max()) + 1 for column in codes.T]
        self.net = RiskNet(self.cfg, cardinalities)
        optimizer = torch.optim.AdamW(self.net.parameters(), lr=1e-2)
        loader = DataLoader(TensorDataset(numeric, codes, outcome), self.cfg.batch_size)
        for epoch in range(self.cfg.epochs):
            running = 0.0
            for x_num, x_cat, y in loader:
                optimizer.zero_grad()
                loss = self.criterion(self.net(x_num, x_cat), y)
                loss.backward()
                optimizer.step()
                running += loss.item()
            print(epoch, running / len(loader))
        return self

    @torch.no_grad()
    def predict_proba(self, numeric, codes):
        self.net.eval()
        return self.net(numeric, codes).softmax(-1)


torch.manual_seed(0)
config = Config()
model = RiskModel(config).fit(*load_accounts(config))
request = {"tenure": 0.3, "seats": 1.2, "logins": -0.4, "tickets": 0.0, "mrr": 0.8, "nps": 0.1}
features = torch.tensor([[request[name] for name in config.numeric]])
print(model.predict_proba(features, torch.tensor([[2, 1]])))
