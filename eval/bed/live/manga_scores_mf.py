import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from torch import nn

rng = np.random.default_rng(2)
torch.manual_seed(2)
ratings = pd.DataFrame(
    {
        "user_id": rng.integers(1, 31, 300),
        "title_id": rng.choice(rng.choice(9000, 45, replace=False), 300),
        "score": rng.integers(1, 11, 300),
    }
)
title2idx = {t: i for i, t in enumerate(ratings.title_id.unique())}
ratings["title"] = ratings.title_id.map(title2idx)
ratings["user"] = ratings.user_id - 1
n_users, n_titles = ratings.user_id.nunique(), len(title2idx)
train, valid = ratings.iloc[:240], ratings.iloc[240:]


class NeuMF(nn.Module):
    def __init__(self, n_users, n_titles, factors=8):
        super().__init__()
        self.user_emb = nn.Embedding(n_users, factors)
        self.title_emb = nn.Embedding(n_titles, factors)
        self.mlp = nn.Sequential(nn.Linear(2 * factors, 24), nn.ReLU())
        self.out = nn.Linear(24 + factors, 10)

    def forward(self, users, titles):
        u, v = self.user_emb(users), self.title_emb(titles)
        hidden = self.mlp(torch.cat([u, v], dim=1))
        return self.out(torch.cat([hidden, u * v], dim=1))


def tensors(part):
    return (
        torch.tensor(part.user.values),
        torch.tensor(part.title.values),
        torch.tensor(part.score.values - 1),
    )


def fit(model, epochs=3, batch_size=64):
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    users, titles, scores = tensors(train)
    for _ in range(epochs):
        for rows in torch.randperm(len(users)).split(batch_size):
            penalty = 1e-4 * model.user_emb.weight.pow(2).sum()
            logits = model(users[rows], titles[rows])
            loss = F.cross_entropy(logits, scores[rows]) + penalty
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def recommend(model, user, k=5):
    candidates = torch.arange(n_titles)
    with torch.no_grad():
        probs = model(torch.full_like(candidates, user), candidates).softmax(1)
    return (probs @ torch.arange(1.0, 11.0)).topk(k).indices


model = NeuMF(n_users, n_titles)
fit(model)
val_users, val_titles, val_scores = tensors(valid)
print(F.cross_entropy(model(val_users, val_titles), val_scores).item())
print(recommend(model, 3))
