"""Calibrate an SIR model to regional case counts, with contact rates that depend on weekday."""

import datetime as dt

import numpy as np
import torch
from torch import nn

np.random.seed(19)
torch.manual_seed(19)
n_regions, n_days = 5, 14
dates = [dt.date(2021, 3, 1) + dt.timedelta(d) for d in range(n_days)]
weekday = torch.tensor([d.weekday() for d in dates])
cases = 0.01 * np.exp(0.1 * np.arange(n_days)) * np.random.uniform(0.8, 1.2, (n_regions, 1))
observed = torch.tensor(cases, dtype=torch.float32)
mobility = torch.rand(n_regions, n_days, 2)
contacts = torch.eye(n_regions) * 0.8 + 0.04


class SIR(nn.Module):
    def __init__(self):
        super().__init__()
        self.log_gamma = nn.Parameter(torch.tensor(-2.0))
        self.weekly = nn.Embedding(7, 1)
        self.lag = nn.Conv1d(2, 1, kernel_size=3, padding=1)

    def forward(self, I0):
        drive = self.lag(mobility.transpose(1, 2)).squeeze(1)
        beta = 0.5 * torch.sigmoid(drive + self.weekly(weekday).T)
        gamma = self.log_gamma.exp()
        sus, inf = 1 - I0, I0
        curve = [inf]
        for day in range(n_days - 1):
            pressure = torch.mm(contacts, inf.view(-1, 1)).squeeze(1)
            new = beta[:, day] * sus * pressure
            sus, inf = sus - new, inf + new - gamma * inf
            curve.append(inf)
        return torch.stack(curve, dim=1)


model = SIR()
optimiser = torch.optim.Adam(model.parameters(), lr=0.05)
for _ in range(6):
    optimiser.zero_grad()
    simulated = model(observed[:, 0])
    misfit = torch.mean((simulated.log() - observed.log()) ** 2)
    misfit.backward()
    optimiser.step()

# which restriction tier goes with the fitted curves?
tier = torch.tensor([1, 3, 2, 1, 3]) - 1
curves = model(observed[:, 0]).detach()
tier_model = nn.Linear(n_days, 3)
sgd = torch.optim.SGD(tier_model.parameters(), lr=0.1)
for _ in range(5):
    sgd.zero_grad()
    nll = nn.functional.cross_entropy(tier_model(curves), tier)
    nll.backward()
    sgd.step()
print(misfit.item(), nll.item())
