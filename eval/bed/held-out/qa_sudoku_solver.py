import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

random.seed(0)
torch.manual_seed(0)


def make_game():
    digits = random.sample("123456789", 9)
    solution = "".join(digits[(3 * r + r // 3 + c) % 9] for r in range(9) for c in range(9))
    quiz = "".join(d if random.random() < 0.5 else "0" for d in solution)
    return quiz, solution


class SudokuDataset(Dataset):
    def __init__(self, games):
        self.games = games

    def __len__(self):
        return len(self.games)

    def __getitem__(self, idx):
        quiz, solution = self.games[idx]
        x = torch.tensor([int(d) for d in quiz]).reshape(1, 9, 9) / 9 - 0.5
        y = torch.tensor([int(d) - 1 for d in solution])
        return x, y


class Solver(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 16, 3, padding=1)
        self.bn1 = nn.BatchNorm2d(16)
        self.conv2 = nn.Conv2d(16, 32, 3, padding=1)
        self.conv3 = nn.Conv2d(32, 4, 1)
        self.fc = nn.Linear(4 * 9 * 9, 81 * 9)

    def forward(self, x):
        x = F.relu(self.bn1(self.conv1(x)))
        x = F.relu(self.conv2(x))
        x = F.relu(self.conv3(x))
        x = self.fc(torch.flatten(x, 1))
        return x.view(-1, 81, 9)


loader = DataLoader(SudokuDataset([make_game() for _ in range(36)]), batch_size=12, shuffle=True)
model = Solver()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)

for epoch in range(2):
    running_loss = 0.0
    for quizzes, solutions in loader:
        optimizer.zero_grad()
        outputs = model(quizzes)
        loss = criterion(outputs.view(-1, 9), solutions.view(-1))
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print("epoch", epoch, "loss", running_loss / len(loader))
