import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

random.seed(3)
torch.manual_seed(3)
NUM_USERS, NUM_COUPONS, MAX_HIST, DIM = 15, 40, 6, 8
ACTIONS = {"ignored": 0, "saved": 1, "redeemed": 2}

logs = [
    {
        "user": i % NUM_USERS,
        "history": random.sample(range(1, NUM_COUPONS + 1), random.randint(2, 9)),
        "coupon": random.randint(1, NUM_COUPONS),
        "action": random.choice(list(ACTIONS)),
    }
    for i in range(64)
]


class CouponLogs(Dataset):
    def __init__(self, rows):
        self.rows = rows

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, idx):
        row = self.rows[idx]
        hist = row["history"][-MAX_HIST:]
        hist = [0] * (MAX_HIST - len(hist)) + hist
        return row["user"], torch.tensor(hist), row["coupon"], ACTIONS[row["action"]]


class DIN(nn.Module):
    def __init__(self, num_users, num_items, dim):
        super().__init__()
        self.user_emb = nn.Embedding(num_users, dim)
        self.item_emb = nn.Embedding(num_items + 1, dim, padding_idx=0)
        self.attention = nn.Sequential(nn.Linear(dim * 3, 12), nn.PReLU(), nn.Linear(12, 1))
        self.mlp = nn.Sequential(nn.Linear(3 * dim, 20), nn.PReLU(), nn.Linear(20, 3))

    def forward(self, user, hist, item):
        keys, target = self.item_emb(hist), self.item_emb(item)
        query = target.unsqueeze(1).expand_as(keys)
        scores = self.attention(torch.cat([query, keys, query - keys], dim=-1))
        scores = scores.masked_fill((hist == 0).unsqueeze(-1), -1e9)
        interest = (scores.softmax(1) * keys).sum(1)
        return self.mlp(torch.cat([self.user_emb(user), interest, target], dim=-1))


def train(model, loader, epochs=2):
    opt = torch.optim.Adam(model.parameters(), lr=3e-3)
    for _ in range(epochs):
        for user, hist, item, action in loader:
            reg = 1e-4 * model.item_emb.weight.pow(2).sum()
            logits = model(user, hist, item)
            loss = F.cross_entropy(logits, action) + reg
            opt.zero_grad()
            loss.backward()
            opt.step()
        print("loss", loss.item())


if __name__ == "__main__":
    net = DIN(NUM_USERS, NUM_COUPONS, DIM)
    train(net, DataLoader(CouponLogs(logs), batch_size=16, shuffle=True))
