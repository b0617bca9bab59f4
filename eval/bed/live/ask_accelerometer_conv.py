import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(9)
recordings = [torch.randn(n, 6) for n in (70, 64, 90, 81, 66, 75, 100, 68)]
activity = [0, 1, 2, 3, 0, 1, 2, 3]
dataset = [(r[:64], activity[i]) for i, r in enumerate(recordings)]

model = nn.Sequential(
    nn.Conv1d(in_channels=6, out_channels=16, kernel_size=5),
    nn.ReLU(),
    nn.MaxPool1d(2),
    nn.Conv1d(in_channels=16, out_channels=24, kernel_size=3),
    nn.ReLU(),
    nn.MaxPool1d(2),
    nn.Flatten(),
    nn.Linear(24 * 14, 4),
)
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters())


def train(dataloader):
    for X, y in dataloader:
        pred = model(X.permute(0, 2, 1))
        loss = loss_fn(pred, y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


train(DataLoader(dataset, batch_size=4, shuffle=True))
