"""Hedge a short call with a small network, then take Greeks of the Monte Carlo price."""

import math

import torch
from torch import nn

torch.manual_seed(21)
S0, K, T, N_STEPS, N_PATHS = 100.0, 100.0, 0.25, 8, 64
dt = T / N_STEPS


def gbm(spot, vol):
    path = [spot * torch.ones(N_PATHS)]
    for _ in range(N_STEPS):
        z = torch.randn(N_PATHS)
        path.append(path[-1] * torch.exp(-0.5 * vol**2 * dt + vol * math.sqrt(dt) * z))
    return torch.stack(path, dim=1)


class Hedger(nn.Module):
    def __init__(self):
        super().__init__()
        self.clock = nn.Embedding(N_STEPS, 2)
        self.net = nn.Sequential(nn.Linear(4, 16), nn.ReLU(), nn.Linear(16, 1))

    def forward(self, S, position):
        pnl = torch.zeros(len(S))
        for t in range(N_STEPS):
            days_left = torch.full((len(S),), N_STEPS - 1 - t)
            market = torch.stack([torch.log(S[:, t] / K), position], dim=1)
            new = self.net(torch.cat([market, self.clock(days_left)], dim=1)).squeeze(1)
            pnl = pnl + new * (S[:, t + 1] - S[:, t]) - 0.01 * (new - position).abs()
            position = new
        return pnl, position


def expected_shortfall(x, alpha=0.2):
    return -x.topk(int(alpha * len(x)), largest=False).values.mean()


hedger = Hedger()
opt = torch.optim.Adam(hedger.parameters(), 1e-2)
flat = torch.zeros(N_PATHS)
for _ in range(5):
    S = gbm(S0, 0.2)
    pnl, _held = hedger(S, flat)
    risk = expected_shortfall(pnl - (S[:, -1] - K).clamp(min=0))
    opt.zero_grad()
    risk.backward()
    opt.step()
print("ES", risk.item())

spot = torch.tensor(S0, requires_grad=True)
sigma = torch.tensor(0.2, requires_grad=True)
price = torch.relu(gbm(spot, sigma)[:, -1] - K).mean()
(delta,) = torch.autograd.grad(price, spot, retain_graph=True)
(vega,) = torch.autograd.grad(price, sigma)
print(f"price {price.item():.2f} delta {delta:.3f} vega {vega:.2f}")
