import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(2)
rng = np.random.RandomState(2)
hiker_ids = rng.choice(np.arange(100, 900), 14, replace=False)[rng.randint(0, 14, 90)]
trail_ids = rng.choice(np.arange(1, 300), 22, replace=False)[rng.randint(0, 22, 90)]
stars = rng.randint(1, 6, 90)

hiker_index = {h: i for i, h in enumerate(np.unique(hiker_ids))}
trail_index = {t: i for i, t in enumerate(np.unique(trail_ids))}
users = torch.tensor([hiker_index[h] for h in hiker_ids])
items = torch.tensor([trail_index[t] for t in trail_ids])
ratings = torch.tensor(stars - 1)
n_users, n_items = len(hiker_index), len(trail_index)

adj = torch.eye(n_users + n_items)
adj[users, items + n_users] = 1
adj[items + n_users, users] = 1
adj = adj / adj.sum(1, keepdim=True)


class GraphRater(nn.Module):
    def __init__(self, n_users, n_items, dim=10):
        super().__init__()
        self.sizes = [n_users, n_items]
        self.nodes = nn.Embedding(n_users + n_items, dim)
        self.layer = nn.Linear(dim, dim)
        self.decoder = nn.Linear(2 * dim, 5)

    def propagate(self, adj):
        h = torch.tanh(self.layer(adj @ self.nodes.weight))
        return h.split(self.sizes)

    def forward(self, user_h, item_h, u, i):
        pair = torch.cat([F.embedding(u, user_h), F.embedding(i, item_h)], dim=1)
        return self.decoder(pair)


model = GraphRater(n_users, n_items)
opt = torch.optim.Adam(model.parameters(), lr=0.02)
loader = DataLoader(TensorDataset(users, items, ratings), batch_size=30, shuffle=True)

for epoch in range(3):
    for u, i, r in loader:
        user_h, item_h = model.propagate(adj)
        logits = model(user_h, item_h, u, i)
        loss = F.cross_entropy(logits, r)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, round(loss.item(), 3))
