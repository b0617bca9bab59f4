import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.distributions import Normal

torch.manual_seed(10)
rng = np.random.default_rng(10)
days = pd.date_range("2023-10-15", periods=71)
sales = pd.concat(
    pd.DataFrame({"shop": shop, "date": days, "units": rng.poisson(40, len(days))})
    for shop in (101, 102, 105, 110)
)
sales = sales.sample(frac=0.95, random_state=0).sort_values(["shop", "date"])


def shop_series(group):
    units = group.set_index("date")["units"].reindex(days, fill_value=0)
    return torch.tensor(units.to_numpy(), dtype=torch.float32)


series = torch.stack([shop_series(group) for _, group in sales.groupby("shop")])
series = series / series.mean(1, keepdim=True)
shops = torch.arange(sales["shop"].nunique())
month = torch.tensor(days.month.to_numpy() - 1).long()
weekday = torch.tensor(days.dayofweek.to_numpy()).long()


class DeepAR(nn.Module):
    def __init__(self, n_shops, hidden=16):
        super().__init__()
        self.shop = nn.Embedding(n_shops, 3)
        self.month = nn.Embedding(12, 2)
        self.weekday = nn.Embedding(7, 2)
        self.mix = nn.Conv1d(1 + 3 + 2 + 2, 10, kernel_size=1)
        self.rnn = nn.GRU(10, hidden, batch_first=True)
        self.mu = nn.Linear(hidden, 1)
        self.sigma = nn.Sequential(nn.Linear(hidden, 1), nn.Softplus())

    def forward(self, lagged, shop, steps, state):
        b, t = lagged.shape
        calendar = torch.cat([self.month(month[steps]), self.weekday(weekday[steps])], -1)
        static = self.shop(shop)[:, None].expand(b, t, -1)
        x = torch.cat([lagged[..., None], static, calendar.expand(b, t, -1)], -1)
        out, state = self.rnn(self.mix(x.mT).mT, state)
        return Normal(self.mu(out)[..., 0], self.sigma(out)[..., 0]), state


model = DeepAR(len(shops))
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
for epoch in range(2):
    state = None
    for steps in torch.arange(1, len(days)).split(14):
        dist, state = model(series[:, steps - 1], shops, steps, state)
        loss = -dist.log_prob(series[:, steps]).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        state = state.detach()
    print(epoch, round(loss.item(), 3))
