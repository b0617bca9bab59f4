import random

import torch
import torch.nn as nn

random.seed(5)
torch.manual_seed(5)
N_TASKS, WAYS, BATCH = 3, 2, 10
images = torch.rand(60, 1, 8, 8)
digits = torch.arange(60) % 6


class GatedMLP(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1 = nn.Linear(64, 30)
        self.gate = nn.Embedding(N_TASKS, 30)
        self.heads = nn.ModuleList(nn.Linear(30, WAYS) for _ in range(N_TASKS))

    def forward(self, x, task):
        x = x.view(x.size(0), -1)
        h = torch.relu(self.fc1(x)) * torch.sigmoid(self.gate(torch.tensor([task])))
        return self.heads[task](h)


model = GatedMLP()
criterion = nn.CrossEntropyLoss()
anchors, memory = [], []


def importance(x, y, task):
    model.zero_grad()
    criterion(model(x, task), y).backward()
    return [p.grad.pow(2) for p in model.fc1.parameters()]


def penalty():
    total = 0.0
    for weights, means in anchors:
        for p, w, m in zip(model.fc1.parameters(), weights, means, strict=True):
            total = total + (w * (p - m) ** 2).sum()
    return total


for task in range(N_TASKS):
    keep = digits // WAYS == task
    xs, ys = images[keep], digits[keep] - task * WAYS
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-2)
    for i in range(0, len(xs), BATCH):
        x, y = xs[i : i + BATCH], ys[i : i + BATCH]
        loss = criterion(model(x, task), y) + 50 * penalty()
        if memory:
            old_x, old_y, old_task = random.choice(memory)
            loss = loss + criterion(model(old_x, old_task), old_y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    fisher = importance(xs, ys, task)
    anchors.append((fisher, [p.detach().clone() for p in model.fc1.parameters()]))
    memory.append((xs[:4], ys[:4], task))
