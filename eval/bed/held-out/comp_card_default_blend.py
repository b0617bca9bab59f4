# %% config and data
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Subset

config = {"folds": 2, "months": 13, "n_num": 6, "hidden": 10, "bs": 8}
torch.manual_seed(5)
rng = np.random.default_rng(5)
n_statements = [13, 13, 9, 13, 4, 13, 13, 11] * 4
numeric = [rng.normal(size=(n, 6)).astype("float32") for n in n_statements]
status = [rng.integers(-1, 4, n) for n in n_statements]
target = torch.tensor(rng.integers(0, 2, len(numeric)))


def customer(i):
    x, cat = torch.tensor(numeric[i]), torch.tensor(status[i]) + 2
    gap = config["months"] - len(x)
    x, cat = F.pad(x, (0, 0, gap, 0)), F.pad(cat, (gap, 0))
    return x, cat, target[i]


dataset = [customer(i) for i in range(len(numeric))]


# %% model
class StatementNet(nn.Module):
    def __init__(self, n_codes):
        super().__init__()
        self.emb = nn.Embedding(n_codes, 3)
        self.conv = nn.Conv1d(config["n_num"] + 3, 12, 3, padding=1)
        self.gru = nn.GRU(12, config["hidden"], batch_first=True, bidirectional=True)
        self.head = nn.Linear(config["hidden"] * 2, 2)

    def forward(self, x, cat):
        x = torch.cat([x, self.emb(cat)], dim=2)
        x = self.conv(x.transpose(1, 2)).transpose(1, 2)
        out, _ = self.gru(x)
        return self.head(out[:, -1])


# %% out-of-fold predictions for two seeds
n_codes = max(int(cat.max()) for _, cat, _ in dataset) + 1
oof = torch.zeros(2, len(dataset), 2)
for seed in range(2):
    for fold in range(config["folds"]):
        val_idx = list(range(fold, len(dataset), config["folds"]))
        trn_idx = [i for i in range(len(dataset)) if i not in val_idx]
        net = StatementNet(n_codes)
        opt = torch.optim.Adam(net.parameters(), 3e-3)
        for x, cat, y in DataLoader(Subset(dataset, trn_idx), config["bs"], shuffle=True):
            opt.zero_grad()
            F.cross_entropy(net(x, cat), y).backward()
            opt.step()
        net.eval()
        val_loader = DataLoader(Subset(dataset, val_idx), config["bs"])
        with torch.no_grad():
            oof[seed, val_idx] = torch.cat([net(x, cat) for x, cat, _ in val_loader])
        print(seed, fold, F.cross_entropy(oof[seed, val_idx], target[val_idx]).item())

# %% blend weights
w = torch.zeros(2, requires_grad=True)
blend_opt = torch.optim.SGD([w], lr=0.5)
for _ in range(5):
    weights = w.softmax(0)
    blend = (weights[:, None, None] * oof).sum(0)
    cv = F.cross_entropy(blend, target)
    blend_opt.zero_grad()
    cv.backward()
    blend_opt.step()
print("blend cv", cv.item())
