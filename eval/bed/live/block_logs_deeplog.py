import argparse
import random

import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

parser = argparse.ArgumentParser()
parser.add_argument("--window", type=int, default=6)
parser.add_argument("--num_keys", type=int, default=18)
parser.add_argument("--hidden", type=int, default=24)
parser.add_argument("--batch_size", type=int, default=32)
args = parser.parse_args([])
random.seed(13)
torch.manual_seed(13)
normal_blocks = [random.choices(range(1, 19), k=random.randint(10, 16)) for _ in range(14)]
test_blocks = [[5, 5, 11, 9, 11, 9, 3, 4], [5, 2, 5, 7], [5, 11, 22, 9, 9, 3, 4, 4]]
UNKNOWN = args.num_keys


def windows(blocks):
    inputs, outputs = [], []
    for block in blocks:
        keys = [min(k - 1, UNKNOWN) for k in block]
        keys = [UNKNOWN] * (args.window + 1 - len(keys)) + keys
        for i in range(len(keys) - args.window):
            inputs.append(torch.tensor(keys[i : i + args.window]))
            outputs.append(keys[i + args.window])
    return torch.stack(inputs), torch.tensor(outputs)


class DeepLog(nn.Module):
    def __init__(self, num_keys, hidden, layers=2):
        super().__init__()
        self.embed = nn.Embedding(num_keys + 1, 10)
        self.lstm = nn.LSTM(10, hidden, layers, batch_first=True)
        self.fc = nn.Linear(hidden, num_keys)

    def forward(self, x):
        out, _ = self.lstm(self.embed(x))
        return self.fc(out[:, -1, :])


def train(model):
    loader = DataLoader(TensorDataset(*windows(normal_blocks)), args.batch_size, shuffle=True)
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.Adam(model.parameters())
    for epoch in range(2):
        train_loss = 0
        for seq, label in loader:
            loss = criterion(model(seq), label)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            train_loss += loss.item()
        print(f"Epoch {epoch + 1}, train_loss: {train_loss / len(loader):.4f}")


def is_anomalous(model, block, candidates=9):
    seq, label = windows([block])
    with torch.no_grad():
        top = model(seq).topk(candidates).indices
    return not (top == label[:, None]).any(1).all().item()


model = DeepLog(args.num_keys, args.hidden)
train(model)
print([is_anomalous(model, block) for block in test_blocks])
