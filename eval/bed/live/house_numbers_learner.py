import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, random_split

np.random.seed(2)
torch.manual_seed(2)
mat = {"X": np.random.randint(0, 256, (20, 20, 3, 50)), "y": np.arange(50).reshape(-1, 1) % 10 + 1}
images = torch.tensor(mat["X"].transpose(3, 2, 0, 1) / 255).float()
digits = torch.tensor(mat["y"].ravel() % 10)
train_ds, val_ds = random_split(list(zip(images, digits, strict=True)), [36, 14])
batch_size = 8


class DigitModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(8, 16, kernel_size=3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
        )
        self.classifier = nn.Linear(400, 10)

    def forward(self, xb):
        out = self.features(xb)
        out = out.reshape(out.size(0), -1)
        return self.classifier(out)

    def training_step(self, batch):
        xb, yb = batch
        return F.cross_entropy(self(xb), yb)


@torch.no_grad()
def evaluate(model, loader):
    model.eval()
    hits = [model(xb).argmax(dim=1) == yb for xb, yb in loader]
    return torch.cat(hits).float().mean().item()


def fit(epochs, lr, model, train_loader, val_loader, weight_decay=1e-4):
    optimizer = torch.optim.SGD(model.parameters(), lr)
    for epoch in range(epochs):
        model.train()
        for batch in train_loader:
            l2 = sum(p.pow(2).sum() for p in model.parameters())
            loss = model.training_step(batch) + weight_decay * l2
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        print(f"Epoch [{epoch}], val_acc: {evaluate(model, val_loader):.4f}")


train_dl = DataLoader(train_ds, batch_size, shuffle=True)
val_dl = DataLoader(val_ds, batch_size)
fit(2, 0.01, DigitModel(), train_dl, val_dl)
