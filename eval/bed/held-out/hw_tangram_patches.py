import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(5)
config = {"image_size": 16, "patch": 4, "channels": 3, "dim": 24, "classes": 7}


class PatchClassifier(nn.Module):
    def __init__(self, image_size, patch, channels, dim, classes):
        super().__init__()
        n_patches = (image_size // patch) ** 2
        self.to_patches = nn.Conv2d(channels, dim, patch, stride=patch)
        self.cls = nn.Parameter(torch.zeros(1, 1, dim))
        self.pos = nn.Embedding(n_patches + 1, dim)
        self.block = nn.TransformerEncoderLayer(dim, 2, 32, batch_first=True)
        self.head = nn.Linear(dim, classes)

    def forward(self, images):
        x = self.to_patches(images).flatten(2).transpose(1, 2)
        x = torch.cat([self.cls.expand(len(x), -1, -1), x], dim=1)
        x = x + self.pos(torch.arange(x.size(1)))
        x = self.block(x)
        return self.head(x[:, 0])


def train_epoch(model, loader, optimizer):
    model.train()
    epoch_loss = 0
    for x, y in loader:
        loss = criterion(model(x), y)
        epoch_loss += loss.item()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return epoch_loss / len(loader)


def evaluate(model, loader):
    model.eval()
    predictions = []
    with torch.no_grad():
        for x, _ in loader:
            predictions.append(model(x).argmax(1))
    return (torch.cat(predictions) == loader.dataset.tensors[1]).float().mean()


def make_loader(n):
    images = torch.rand(n, 3, 16, 16)
    return DataLoader(TensorDataset(images, torch.arange(n) % 7), batch_size=8)


train_dl, test_dl = make_loader(24), make_loader(14)
model = PatchClassifier(**config)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-4)
for epoch in range(2):
    print(epoch, train_epoch(model, train_dl, optimizer), evaluate(model, test_dl))
