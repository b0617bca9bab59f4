from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn


@dataclass
class GraphConfig:
    n_features: int = 6
    n_buckets: int = 32
    hidden: int = 10
    fanout: int = 3
    epochs: int = 3


def load_ledger(n=30):
    edges = torch.cat([torch.arange(n).repeat(2, 1), torch.randint(0, n, (2, 70))], dim=1)
    status = torch.arange(n) % 3 - 1
    return {
        "x": torch.randn(n, 6),
        "bank": torch.randint(10_000, 99_999, (n,)),
        "edges": edges,
        "y": status,
        "reviewed": status >= 0,
    }


def sample_neighbours(edges, n, fanout):
    picked = []
    for node in range(n):
        around = edges[1, edges[0] == node]
        picked.append(around[torch.randint(len(around), (fanout,))])
    return torch.stack(picked)


class MuleNet(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.n_buckets = cfg.n_buckets
        self.bank = nn.Embedding(cfg.n_buckets, 4)
        self.mix = nn.Linear(2 * (cfg.n_features + 4), cfg.hidden)
        self.out = nn.Linear(cfg.hidden, 2)

    def embed(self, graph):
        return torch.cat([graph["x"], self.bank(graph["bank"] % self.n_buckets)], dim=1)

    def forward(self, h, neighbours):
        h = torch.cat([h, h[neighbours].mean(1)], dim=1)
        return self.out(F.relu(self.mix(h)))


class Detector:
    def __init__(self, cfg):
        self.cfg, self.net = cfg, MuleNet(cfg)

    def fit(self, graph):
        optimizer = torch.optim.Adam(self.net.parameters(), lr=0.01)
        mask = graph["reviewed"]
        neighbours = sample_neighbours(graph["edges"], len(mask), self.cfg.fanout)
        for _ in range(self.cfg.epochs):
            h = self.net.embed(graph)
            logits = self.net(h, neighbours)
            loss = F.cross_entropy(logits[mask], graph["y"][mask])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            print(self.alert_rate(graph, neighbours))

    def alert_rate(self, graph, neighbours):
        with torch.no_grad():
            flagged = self.net(self.net.embed(graph), neighbours).argmax(1)
        return flagged.float().mean().item()


torch.manual_seed(13)
Detector(GraphConfig()).fit(load_ledger())
