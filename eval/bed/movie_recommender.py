import json

import numpy as np
import pandas as pd
import torch
from torch import nn

torch.manual_seed(17)
rng = np.random.default_rng(17)
N = 100_000
ratings = pd.DataFrame(
    {
        "userId": rng.integers(1, 611, N),
        "movieId": rng.choice(np.arange(1, 90_000, 97), N),
        "year": rng.integers(1970, 2020, N),
        "rating": rng.integers(1, 6, N),
    }
)
user_index = {u: i for i, u in enumerate(ratings["userId"].unique())}
movie_index = {m: i for i, m in enumerate(ratings["movieId"].unique())}
users = torch.tensor(ratings["userId"].map(user_index).to_numpy())
movies = torch.tensor(ratings["movieId"].map(movie_index).to_numpy())
years = torch.tensor(ratings[["year"]].to_numpy() - 1995).float()
stars = torch.tensor(ratings["rating"].to_numpy(), dtype=torch.float32)


class MatrixFactorization(nn.Module):
    def __init__(self, n_users, n_items, n_factors=8):
        super().__init__()
        self.user_factors = nn.Embedding(n_users, n_factors)
        self.item_factors = nn.Embedding(n_items, n_factors)
        self.trend = nn.Linear(1, 1)

    def forward(self, user, item, year):
        dot = (self.user_factors(user) * self.item_factors(item)).sum(1)
        return dot + self.trend(year).squeeze(1)


mf = MatrixFactorization(len(user_index), len(movie_index))
optimizer = torch.optim.Adam(mf.parameters(), lr=0.01, weight_decay=1e-5)
total = 0
for rows in torch.randperm(N)[:3072].split(1024):
    loss = nn.functional.mse_loss(mf(users[rows], movies[rows], years[rows]), stars[rows])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    total += loss.item()

with torch.no_grad():
    predicted = mf(users, movies, years)
rmse = (predicted - stars).pow(2).mean().sqrt()
seen = users == user_index[42]
top = predicted[seen].topk(5).indices
picks = ratings["movieId"][seen.numpy()].iloc[top.numpy()]
print(json.dumps({"rmse": rmse.item(), "train_loss": total / 3, "movies": picks.tolist()}))
