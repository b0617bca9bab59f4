import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(7)
torch.manual_seed(7)
hotels = [f"H{n}" for n in random.sample(range(1000, 9999), 25)]
visits = [random.choices(hotels, k=random.randint(3, 9)) for _ in range(48)]
item_index = {h: i + 1 for i, h in enumerate(sorted({h for v in visits for h in v}))}
n_items = len(item_index) + 1


def to_example(visit):
    ids = torch.tensor([item_index.get(h, 0) for h in visit])
    return ids[:-1], ids[1:]


def collate(examples):
    inputs, targets = zip(*examples, strict=True)
    inputs = pad_sequence(inputs, batch_first=True)
    targets = pad_sequence(targets, batch_first=True, padding_value=-1)
    return inputs, targets


class GRU4Rec(nn.Module):
    def __init__(self, n_items, emb_dim=12, hidden_dim=20):
        super().__init__()
        self.items = nn.Embedding(n_items, emb_dim, padding_idx=0)
        self.gru = nn.GRU(emb_dim, hidden_dim, batch_first=True)
        self.scorer = nn.Linear(hidden_dim, n_items)

    def forward(self, clicks):
        output, _ = self.gru(self.items(clicks))
        return self.scorer(output)


def recall_at(model, loader, k=5):
    hits = total = 0
    with torch.no_grad():
        for clicks, nxt in loader:
            top = model(clicks).topk(k).indices
            hits += (top == nxt.unsqueeze(-1)).any(-1).sum().item()
            total += (nxt > 0).sum().item()
    return hits / total


examples = [to_example(v) for v in visits]
train_loader = DataLoader(examples[:40], batch_size=8, shuffle=True, collate_fn=collate)
valid_loader = DataLoader(examples[40:], batch_size=4, collate_fn=collate)
model = GRU4Rec(n_items)
loss_fn = nn.CrossEntropyLoss(ignore_index=-1)
optimizer = torch.optim.Adagrad(model.parameters(), lr=0.05)
for epoch in range(2):
    for clicks, targets in train_loader:
        logits = model(clicks)
        loss = loss_fn(logits.reshape(-1, logits.size(-1)), targets.reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, recall_at(model, valid_loader))

live, _ = to_example([hotels[0], "H42", hotels[3], hotels[5]])
print(model(live[None])[0, -1].topk(3).indices)
