from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn


@dataclass
class MixConfig:
    channels: tuple = ("search", "social", "tv")
    n_markets: int = 4
    weeks: int = 26
    lag: int = 4
    steps: int = 5
    budget: float = 3.0


def load_spend(cfg):
    per_market = [torch.rand(len(cfg.channels), weeks) for weeks in (26, 30, 26, 28)]
    spend = torch.stack([series[:, -cfg.weeks :] for series in per_market])
    return spend, spend.sqrt().sum(1) + 0.1 * torch.randn(cfg.n_markets, cfg.weeks)


class MixModel(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        n = len(cfg.channels)
        self.lag = cfg.lag
        self.carryover = nn.Conv1d(n, n, cfg.lag, bias=False)
        self.log_scale = nn.Parameter(torch.zeros(n))
        self.effect = nn.Linear(n, 1)
        self.baseline = nn.Embedding(cfg.n_markets, 1)

    def forward(self, spend, markets):
        stock = self.carryover(F.pad(spend, (self.lag - 1, 0))).transpose(1, 2)
        response = torch.tanh(stock * self.log_scale.exp())
        return self.effect(response).squeeze(-1) + self.baseline(markets)


class Planner:
    def __init__(self, cfg):
        self.cfg, self.model = cfg, MixModel(cfg)
        self.markets = torch.arange(cfg.n_markets)

    def calibrate(self, spend, sales):
        optimizer = torch.optim.Adam(self.model.parameters(), lr=0.05)
        for _ in range(self.cfg.steps):
            optimizer.zero_grad()
            F.mse_loss(self.model(spend, self.markets), sales).backward()
            optimizer.step()
        self.model.requires_grad_(False)

    def allocate(self):
        shape = (self.cfg.n_markets, len(self.cfg.channels), 8)
        shares = torch.zeros(shape, requires_grad=True)
        for _ in range(self.cfg.steps):
            plan = shares.softmax(1) * self.cfg.budget
            revenue = self.model(plan, self.markets).sum()
            revenue.backward()
            with torch.no_grad():
                shares += 0.1 * shares.grad
            shares.grad = None
        return plan.detach()

    def marginal_returns(self, plan):
        plan = plan.clone().requires_grad_()
        totals = self.model(plan, self.markets).sum(1)
        return [torch.autograd.grad(t, plan, retain_graph=True)[0].sum((0, 2)) for t in totals]


torch.manual_seed(15)
config = MixConfig()
planner = Planner(config)
planner.calibrate(*load_spend(config))
print(planner.marginal_returns(planner.allocate()))
