import random
import zlib

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(5)
torch.manual_seed(5)
FIELDS = ["site", "device", "campaign", "city"]
BUCKETS, N_TOPICS, DIM = 97, 15, 6


def encode(event):
    ids = [zlib.crc32(f"{f}={event[f]}".encode()) % BUCKETS for f in FIELDS]
    return torch.tensor(ids), torch.tensor(event["topics"]), event["click"], event["dwell"]


def collate(batch):
    ids, topics, click, dwell = zip(*batch, strict=True)
    topics = pad_sequence(topics, batch_first=True, padding_value=0)
    return torch.stack(ids), topics, torch.tensor(click).float(), torch.tensor(dwell)


class DeepFM(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Embedding(BUCKETS, 1)
        self.second = nn.Embedding(BUCKETS, DIM)
        self.topic = nn.Embedding(N_TOPICS + 1, DIM, padding_idx=0)
        self.deep = nn.Sequential(nn.Linear((len(FIELDS) + 1) * DIM, 20), nn.ReLU())
        self.click_head = nn.Linear(20, 1)
        self.dwell_head = nn.Linear(20, 3)

    def forward(self, ids, topics):
        v = torch.cat([self.second(ids), self.topic(topics).mean(1, keepdim=True)], 1)
        fm = 0.5 * (v.sum(1) ** 2 - (v**2).sum(1)).sum(1)
        h = self.deep(v.flatten(1))
        return self.first(ids).sum((1, 2)) + fm + self.click_head(h)[:, 0], self.dwell_head(h)


events = []
for _ in range(60):
    event = {f: random.randrange(500) for f in FIELDS}
    event["topics"] = random.sample(range(1, N_TOPICS + 1), random.randint(1, 4))
    event["click"], event["dwell"] = random.random() < 0.3, random.randrange(3)
    events.append(event)

loader = DataLoader([encode(e) for e in events], batch_size=16, collate_fn=collate)
model = DeepFM()
opt = torch.optim.Adagrad(model.parameters(), lr=0.05)
for epoch in range(2):
    running = 0.0
    for ids, topics, click, dwell in loader:
        opt.zero_grad()
        click_logit, dwell_logits = model(ids, topics)
        click_loss = F.binary_cross_entropy_with_logits(click_logit, click)
        dwell_loss = F.cross_entropy(dwell_logits, dwell)
        loss = click_loss + 0.3 * dwell_loss
        loss.backward()
        opt.step()
        running += loss.item()
    print(epoch, running / len(loader))
