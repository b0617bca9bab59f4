import random

import torch
from torch import nn
from torch.utils.data import DataLoader

random.seed(5)
torch.manual_seed(5)
WIDTH, HEIGHT, WINDOW = 6, 5, 4
MOVES = [(0, 1), (0, -1), (1, 0), (-1, 0), (0, 0)]


def expert(x, y, gx, gy):
    gaps = [abs(x + dx - gx) + abs(y + dy - gy) for dx, dy in MOVES]
    return gaps.index(min(gaps))


class Student(nn.Module):
    def __init__(self, n_cells, n_actions, hidden=24):
        super().__init__()
        self.cell = nn.Embedding(n_cells, 8)
        self.inp = nn.Linear(8 + 2, hidden)
        self.gru = nn.GRU(hidden, hidden, batch_first=True)
        self.head = nn.Linear(hidden, n_actions)

    def forward(self, cells, goals, h=None):
        x = torch.cat([self.cell(cells), goals], dim=-1)
        out, h = self.gru(torch.relu(self.inp(x)), h)
        return self.head(out), h


@torch.no_grad()
def rollout(policy, beta):
    x, y, h = random.randrange(WIDTH), random.randrange(HEIGHT), None
    gx, gy = WIDTH - 1, random.choice([0, HEIGHT - 1])
    cells, goals, labels = [], [], []
    for _ in range(12):
        cells.append(y * WIDTH + x)
        goals.append([gx / WIDTH, gy / HEIGHT])
        labels.append(expert(x, y, gx, gy))
        logits, h = policy(torch.tensor([cells[-1:]]), torch.tensor([goals[-1:]]), h)
        action = labels[-1] if random.random() < beta else logits.argmax().item()
        x = min(max(x + MOVES[action][0], 0), WIDTH - 1)
        y = min(max(y + MOVES[action][1], 0), HEIGHT - 1)
    return torch.tensor(cells), torch.tensor(goals), torch.tensor(labels)


student = Student(WIDTH * HEIGHT, len(MOVES))
optimizer = torch.optim.RMSprop(student.parameters(), lr=1e-3)
criterion = nn.CrossEntropyLoss()
aggregated = []
for beta in (1.0, 0.5):
    aggregated += [rollout(student, beta) for _ in range(6)]
    for cells, goals, labels in DataLoader(aggregated, batch_size=3, shuffle=True):
        memory = None
        for start in range(0, cells.size(1), WINDOW):
            span = slice(start, start + WINDOW)
            scores, memory = student(cells[:, span], goals[:, span], memory)
            loss = criterion(scores.flatten(0, 1), labels[:, span].flatten())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            memory = memory.detach()
    print(f"beta {beta}: {loss.item():.3f}")
