import random
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader


@dataclass
class RetrievalConfig:
    dim: int = 12
    text_dim: int = 20
    batch_size: int = 8
    temperature: float = 0.1


def read_orders(n=20):
    skus = [1000 + 7 * i for i in range(15)]
    return [
        {"buyer": 500 + i % 9, "viewed": random.sample(skus, 2 + i % 4), "sku": skus[i % 15]}
        for i in range(n)
    ]


class Towers(nn.Module):
    def __init__(self, cfg, n_buyers, n_skus):
        super().__init__()
        self.buyer = nn.Embedding(n_buyers, cfg.dim)
        self.sku = nn.Embedding(n_skus + 1, cfg.dim, padding_idx=0)
        self.query = nn.Linear(2 * cfg.dim, cfg.dim)
        self.describe = nn.Linear(cfg.text_dim, cfg.dim)

    def encode_buyers(self, buyers, viewed):
        joined = torch.cat([self.buyer(buyers), self.sku(viewed).mean(1)], dim=1)
        return F.normalize(self.query(joined), dim=-1)

    def encode_catalog(self, descriptions):
        return F.normalize(self.sku.weight + self.describe(descriptions), dim=-1)


class RetrievalJob:
    def __init__(self, cfg, orders):
        self.cfg, self.orders = cfg, orders
        self.buyer_ix = {b: i for i, b in enumerate(sorted({o["buyer"] for o in orders}))}
        self.sku_ix = {s: i for i, s in enumerate(sorted({o["sku"] for o in orders}), 1)}
        self.descriptions = torch.randn(len(self.sku_ix) + 1, 20)
        self.model = Towers(cfg, len(self.buyer_ix), len(self.sku_ix))

    def collate(self, rows):
        buyers = torch.tensor([self.buyer_ix[r["buyer"]] for r in rows])
        viewed = [torch.tensor([self.sku_ix[s] for s in r["viewed"]]) for r in rows]
        bought = torch.tensor([self.sku_ix[r["sku"]] for r in rows])
        return buyers, pad_sequence(viewed, batch_first=True), bought

    def run(self):
        optimizer = torch.optim.Adam(self.model.parameters())
        loader = DataLoader(self.orders, self.cfg.batch_size, collate_fn=self.collate)
        for buyers, viewed, bought in loader:
            catalog = self.model.encode_catalog(self.descriptions)
            queries = self.model.encode_buyers(buyers, viewed)
            logits = queries @ catalog[bought].T / self.cfg.temperature
            loss = F.cross_entropy(logits, torch.arange(len(buyers)))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


random.seed(4)
torch.manual_seed(4)
RetrievalJob(RetrievalConfig(), read_orders()).run()
