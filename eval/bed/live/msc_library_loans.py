import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

rng = np.random.default_rng(2020)
torch.manual_seed(2020)
card_numbers = rng.choice(np.arange(5000, 5100), 12, replace=False)
loans = np.stack([rng.choice(card_numbers, 60), rng.integers(0, 20, 60) * 3], 1)
users = np.unique(loans[:, 0], return_inverse=True)[1]
items = np.unique(loans[:, 1], return_inverse=True)[1]
n_users, n_items = users.max() + 1, items.max() + 1
blurbs = torch.randn(n_items, 24)

R = torch.zeros(n_users, n_items)
R[users, items] = 1
adj = torch.zeros(n_users + n_items, n_users + n_items)
adj[:n_users, n_users:], adj[n_users:, :n_users] = R, R.T
norm_adj = adj / adj.sum(1, keepdim=True).clamp(min=1)


class Recommender(nn.Module):
    def __init__(self, emb_size=8, feat_dim=24, n_layers=2):
        super().__init__()
        self.user_emb = nn.Embedding(n_users, emb_size)
        self.item_emb = nn.Embedding(n_items, emb_size)
        self.text_trs = nn.Linear(feat_dim, emb_size)
        self.n_layers = n_layers

    def propagate(self):
        ego = torch.cat([self.user_emb.weight, self.item_emb.weight + self.text_trs(blurbs)])
        layers = [ego]
        for _ in range(self.n_layers):
            layers.append(norm_adj @ layers[-1])
        return torch.stack(layers, 1).mean(1).split([n_users, n_items])

    def regulariser(self, u, pos):
        return self.user_emb(u).pow(2).mean() + self.item_emb(pos).pow(2).mean()


model = Recommender()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for epoch in range(2):
    order = rng.permutation(len(loans))
    for idx in np.array_split(order, 3):
        all_users, all_items = model.propagate()
        u, pos = torch.tensor(users[idx]), torch.tensor(items[idx])
        reg_loss = model.regulariser(u, pos)
        scores = all_users[u] @ all_items.T
        rec_loss = F.cross_entropy(scores, pos)
        batch_loss = rec_loss + 1e-4 * reg_loss
        optimizer.zero_grad()
        batch_loss.backward()
        optimizer.step()
    print("epoch", epoch, "loss", batch_loss.item())
