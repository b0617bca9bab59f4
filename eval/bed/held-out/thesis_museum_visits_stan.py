"""Next-exhibit prediction from beacon logs, after a next-location recommender."""

import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(3)
torch.manual_seed(3)
beacons = [101, 102, 105, 110, 204, 207, 208, 301, 305]
visitors = [f"ticket-{n}" for n in range(12)]
logs = {v: random.choices(beacons, k=random.randint(4, 9)) for v in visitors}
logs["ticket-0"] = beacons
loc2id = {beacon: i + 1 for i, beacon in enumerate(beacons)}
user2id = {v: i for i, v in enumerate(visitors)}
n_locs = len(loc2id) + 1
data = [(user2id[v], torch.tensor([loc2id[b] for b in path])) for v, path in logs.items()]

adjacency = torch.eye(n_locs)
for _, path in data:
    adjacency[path[:-1], path[1:]] = 1
adjacency = adjacency / adjacency.sum(1, keepdim=True)


def collate(batch):
    users, paths = [row[0] for row in batch], [row[1] for row in batch]
    src = pad_sequence([p[:-1] for p in paths], batch_first=True)
    trg = pad_sequence([p[1:] for p in paths], batch_first=True, padding_value=-1)
    return torch.tensor(users), src, trg


class NextLocation(nn.Module):
    def __init__(self, user_dim=4, loc_dim=8, hidden=14):
        super().__init__()
        self.emb_u = nn.Embedding(len(user2id), user_dim)
        self.emb_l = nn.Embedding(n_locs, loc_dim)
        self.gcn = nn.Linear(loc_dim, loc_dim)
        self.rnn = nn.GRU(loc_dim, hidden, batch_first=True)
        self.fc = nn.Linear(hidden + user_dim, n_locs)

    def propagate(self):
        return torch.tanh(self.gcn(adjacency @ self.emb_l.weight))

    def forward(self, users, src, graph_emb):
        out, _ = self.rnn(self.emb_l(src) + graph_emb[src])
        p_u = self.emb_u(users).unsqueeze(1).expand(-1, out.size(1), -1)
        return self.fc(torch.cat([out, p_u], dim=-1))


model = NextLocation()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
criterion = nn.CrossEntropyLoss(ignore_index=-1)
loader = DataLoader(data, batch_size=4, collate_fn=collate)
for epoch in range(2):
    for users, src, trg in loader:
        graph_emb = model.propagate()
        scores = model(users, src, graph_emb)
        loss = criterion(scores.view(-1, n_locs), trg.view(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch}: {loss.item():.3f}")
