import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(10)
rng = np.random.default_rng(10)
n, bs, lr = 50, 16, 0.1
measurements = rng.normal(size=(n, 6)).astype("float32")
district = rng.choice([101, 104, 110, 207], n)
soil = rng.integers(0, 7, n)
grade = rng.integers(3, 9, n)

district_codes = np.unique(district, return_inverse=True)[1]
x_cat = torch.tensor(np.stack([district_codes, soil], 1))
x_cont = torch.tensor(measurements)
y_train = torch.tensor(grade - grade.min())
n_out = len(np.unique(grade))

# A baseline without torch.nn
weights = torch.randn(6, n_out) / math.sqrt(6)
weights.requires_grad_()
for start in range(0, n, bs):
    xb, yb = x_cont[start : start + bs], y_train[start : start + bs]
    baseline_loss = F.cross_entropy(xb @ weights, yb)
    baseline_loss.backward()
    with torch.no_grad():
        weights -= lr * weights.grad
        weights.grad.zero_()


class TabularModel(nn.Module):
    def __init__(self, embedding_sizes, n_cont):
        super().__init__()
        self.embeds = nn.ModuleList(nn.Embedding(rows, dim) for rows, dim in embedding_sizes)
        n_emb = sum(dim for _, dim in embedding_sizes)
        self.layers = nn.Sequential(nn.Linear(n_emb + n_cont, 20), nn.ReLU(), nn.Linear(20, n_out))

    def forward(self, cats, conts):
        columns = [embed(cats[:, i]) for i, embed in enumerate(self.embeds)]
        return self.layers(torch.cat([*columns, conts], 1))


embedding_sizes = [(len(np.unique(district)), 2), (int(soil.max()) + 1, 3)]
model = TabularModel(embedding_sizes, x_cont.shape[1])
opt = torch.optim.SGD(model.parameters(), lr=lr)
for epoch in range(3):
    for start in range(0, n, bs):
        rows = slice(start, start + bs)
        y_pred = model(x_cat[rows], x_cont[rows])
        loss = F.cross_entropy(y_pred, y_train[rows])
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, loss.item())
