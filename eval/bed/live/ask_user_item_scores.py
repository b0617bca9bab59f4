import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(6)
rng = np.random.default_rng(6)
user_id = rng.permutation(np.arange(80) % 20 + 1)
movie_id = rng.choice([1, 3, 6, 47, 50, 70, 101, 110, 151, 157, 163, 216], 80)
ratings = torch.tensor(rng.integers(1, 6, 80), dtype=torch.float32)
movie_list, movie_idx = np.unique(movie_id, return_inverse=True)
users = torch.tensor(user_id - 1)
movies = torch.tensor(movie_idx)


class RecSys(nn.Module):
    def __init__(self, n_users, n_movies, n_factors=8):
        super().__init__()
        self.user_embed = nn.Embedding(n_users, n_factors)
        self.movie_embed = nn.Embedding(n_movies, n_factors)
        self.out = nn.Linear(n_factors * 2, 1)

    def forward(self, users, movies):
        x = torch.cat([self.user_embed(users), self.movie_embed(movies)], dim=1)
        return self.out(x).squeeze(1)


model = RecSys(len(set(user_id)), len(movie_list))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for _ in range(3):
    penalty = model.user_embed.weight.pow(2).mean()
    prediction = model(users, movies)
    loss = nn.functional.mse_loss(prediction, ratings) + 0.01 * penalty
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
