import random

import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

random.seed(7)
torch.manual_seed(7)
MARKS = {"": 0, ",": 1, ".": 2, "?": 3}
N_WORDS, DIM, SEGMENT = 80, 20, 14
glove = torch.randn(N_WORDS, DIM)
stream = [random.randrange(N_WORDS) for _ in range(175)]
marks = [MARKS[m] for m in random.choices(list(MARKS), weights=[6, 2, 2, 1], k=175)]


def segments(values):
    pieces = torch.tensor(values).split(SEGMENT)
    return torch.stack([p for p in pieces if len(p) == SEGMENT])


class Punctuator(nn.Module):
    def __init__(self, vectors, n_marks):
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(vectors)
        self.convs = nn.ModuleList(nn.Conv1d(DIM, 8, k, padding="same") for k in (3, 5, 7))
        self.mix = nn.Conv1d(24, 16, 1)
        self.attention = nn.MultiheadAttention(16, 2, batch_first=True)
        self.output = nn.Linear(16, n_marks)

    def forward(self, words):
        x = self.embedding(words).transpose(1, 2)
        x = torch.cat([conv(x).relu() for conv in self.convs], dim=1)
        x = self.mix(x).transpose(1, 2)
        x = x + self.attention(x, x, x)[0]
        return self.output(x)


def run_epoch(model, loader, optimizer):
    loss_fn = nn.CrossEntropyLoss()
    total = 0
    for words, gold in loader:
        logits = model(words)
        loss = loss_fn(logits.permute(0, 2, 1), gold)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        total += loss.item()
    return total / len(loader)


loader = DataLoader(TensorDataset(segments(stream), segments(marks)), batch_size=5, shuffle=True)
model = Punctuator(glove, len(MARKS))
optimizer = torch.optim.Adam(model.parameters())
for epoch in range(2):
    print(epoch, run_epoch(model, loader, optimizer))
