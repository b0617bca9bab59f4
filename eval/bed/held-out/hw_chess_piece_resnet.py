import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(8)
PIECES = ["bishop", "king", "knight", "pawn", "queen", "rook"]
renders = [torch.rand(4, 20, 20) for _ in range(24)]
annotations = [{"piece": PIECES[i % 6], "colour": i // 12} for i in range(24)]
dataset = [(renders[i][:3], PIECES.index(row["piece"])) for i, row in enumerate(annotations)]


def conv_block(in_channels, out_channels):
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, 3, padding=1),
        nn.BatchNorm2d(out_channels),
        nn.ReLU(),
    )


class ImageClassificationBase(nn.Module):
    def training_step(self, batch):
        images, labels = batch
        return F.cross_entropy(self(images), labels)

    def validation_step(self, batch):
        images, targets = batch
        out = self(images)
        return {"val_loss": F.cross_entropy(out, targets), "hits": out.argmax(1) == targets}

    def validation_epoch_end(self, outputs):
        val_loss = torch.stack([x["val_loss"] for x in outputs]).mean()
        val_acc = torch.cat([x["hits"] for x in outputs]).float().mean()
        return {"val_loss": val_loss.item(), "val_acc": val_acc.item()}


class ResNet(ImageClassificationBase):
    def __init__(self, in_channels, num_classes):
        super().__init__()
        self.conv1 = conv_block(in_channels, 8)
        self.conv2 = conv_block(8, 16)
        self.res = conv_block(16, 16)
        self.classifier = nn.Sequential(
            nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(16, num_classes)
        )

    def forward(self, xb):
        out = self.conv1(xb)
        out = self.conv2(out)
        out = self.res(out) + out
        return self.classifier(out)


@torch.no_grad()
def evaluate(model, val_loader):
    model.eval()
    return model.validation_epoch_end([model.validation_step(batch) for batch in val_loader])


def fit(epochs, lr, model, train_loader, val_loader):
    optimizer = torch.optim.Adam(model.parameters(), lr)
    for epoch in range(epochs):
        model.train()
        for batch in train_loader:
            loss = model.training_step(batch)
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        print(epoch, evaluate(model, val_loader))


train_dl = DataLoader(dataset[:14], 7, shuffle=True)
val_dl = DataLoader(dataset[14:], 4)
fit(2, 1e-3, ResNet(3, len(PIECES)), train_dl, val_dl)
