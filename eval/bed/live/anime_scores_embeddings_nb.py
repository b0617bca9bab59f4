# %% What should I watch next?
import numpy as np
import pandas as pd
import torch
import torch.nn as nn

rng = np.random.default_rng(5)
torch.manual_seed(5)
ratings = pd.DataFrame(
    {
        "user_id": np.tile(np.arange(1, 21), 6),
        "anime_id": rng.choice([1, 5, 20, 199, 1535, 5114, 9253, 11061], 120),
        "stars": rng.integers(1, 6, 120),
    }
)

# %%
ratings["user"] = ratings.user_id.astype("category").cat.codes
ratings["anime"] = ratings.anime_id.astype("category").cat.codes
n_users, n_anime = ratings.user.nunique(), ratings.anime.nunique()
users = torch.tensor(ratings.user.values, dtype=torch.long)
shows = torch.tensor(ratings.anime.values, dtype=torch.long)
stars = torch.tensor(ratings.stars.values - 1)
loader = torch.utils.data.DataLoader(
    torch.utils.data.TensorDataset(users, shows, stars), batch_size=32, shuffle=True
)


# %%
class Recommender(nn.Module):
    def __init__(self, n_users, n_anime, n_factors=12):
        super().__init__()
        self.user_emb = nn.Embedding(n_users, n_factors)
        self.anime_emb = nn.Embedding(n_anime, n_factors)
        self.hidden = nn.Linear(n_factors * 2, 16)
        self.out = nn.Linear(16, 5)

    def forward(self, u, a):
        x = torch.cat([self.user_emb(u), self.anime_emb(a)], dim=1)
        return self.out(self.hidden(x).relu())


model = Recommender(n_users, n_anime)
opt = torch.optim.Adam(model.parameters(), lr=0.01)
loss_func = nn.CrossEntropyLoss()

# %%
for epoch in range(3):
    for u, a, s in loader:
        penalty = 0.001 * model.user_emb.weight.pow(2).sum()
        loss = loss_func(model(u, a), s) + penalty
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, loss.item())

# %%
me = torch.full((n_anime,), 3)
print(model(me, torch.arange(n_anime)).argmax(1) + 1)
