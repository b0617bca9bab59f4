import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(1)
rng = np.random.default_rng(1)
letters = np.tile(np.arange(1, 27), 3)
table = np.column_stack([letters, rng.integers(0, 256, (len(letters), 400))])
rng.shuffle(table)


class SignDataset(Dataset):
    def __init__(self, rows):
        self.labels = rows[:, 0] - 1
        self.images = rows[:, 1:].reshape(-1, 1, 20, 20)

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, idx):
        return torch.tensor(self.images[idx] / 255, dtype=torch.float32), self.labels[idx]


class NeuralNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.flatten = nn.Flatten()
        self.layers = nn.Sequential(
            nn.Linear(20 * 20, 128),
            nn.ReLU(),
            nn.Linear(128, 64),
            nn.ReLU(),
            nn.Linear(64, 26),
        )

    def forward(self, x):
        x = self.flatten(x)
        return self.layers(x)


def train_loop(dataloader, model, loss_fn, optimizer):
    model.train()
    for X, y in dataloader:
        pred = model(X)
        loss = loss_fn(pred, y)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()


def test_loop(dataloader, model, loss_fn):
    model.eval()
    test_loss, correct = 0, 0
    with torch.no_grad():
        for images, targets in dataloader:
            logits = model(images)
            test_loss += loss_fn(logits, targets).item()
            correct += (logits.argmax(1) == targets).sum().item()
    print(f"accuracy {correct / len(dataloader.dataset):.2f}, loss {test_loss:.3f}")


train_dataloader = DataLoader(SignDataset(table[:60]), batch_size=16, shuffle=True)
test_dataloader = DataLoader(SignDataset(table[60:]), batch_size=16)
model = NeuralNetwork()
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for _ in range(2):
    train_loop(train_dataloader, model, loss_fn, optimizer)
    test_loop(test_dataloader, model, loss_fn)
