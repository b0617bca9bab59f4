from types import SimpleNamespace

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader

args = SimpleNamespace(image_size=16, n_classes=5, rho=0.05, epochs=2, warmup_epochs=1, bs=4)
torch.manual_seed(19)
rng = np.random.default_rng(19)
sizes = [(24, 32), (24, 32), (30, 30), (20, 34)] * 2
scans = [Image.fromarray(rng.integers(0, 255, (*s, 4), dtype=np.uint8)) for s in sizes]
diagnosis = [0, 2, 4, 1, 0, 3, 2, 0]


def preprocess(image):
    image = image.convert("RGB")
    image = image.resize((args.image_size, args.image_size))
    return torch.tensor(np.array(image) / 255.0, dtype=torch.float32).permute(2, 0, 1)


class ConcatPool(nn.Module):
    def forward(self, x):
        return torch.cat([x.mean((2, 3)), x.amax((2, 3))], 1)


class Fitter:
    def __init__(self, model):
        self.model, self.criterion = model, nn.CrossEntropyLoss()
        self.optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)

    def train_one_epoch(self, loader):
        params = [p for p in self.model.parameters() if p.requires_grad]
        for images, targets in loader:
            loss = self.criterion(self.model(images), targets)
            loss.backward()
            norm = torch.stack([p.grad.norm() for p in params]).norm()
            moves = [args.rho * p.grad / (norm + 1e-12) for p in params]
            for p, move in zip(params, moves, strict=True):
                p.data.add_(move)
            self.optimizer.zero_grad()
            self.criterion(self.model(images), targets).backward()
            for p, move in zip(params, moves, strict=True):
                p.data.sub_(move)
            self.optimizer.step()
            self.optimizer.zero_grad()

    def fit(self, loader):
        for epoch in range(args.epochs):
            self.model.backbone.requires_grad_(epoch >= args.warmup_epochs)
            self.train_one_epoch(loader)


net = nn.Sequential()
net.add_module("backbone", nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Conv2d(8, 18, 3)))
net.add_module("pool", ConcatPool())
net.add_module("head", nn.Linear(18 * 2, args.n_classes))
data = [(preprocess(scan), grade) for scan, grade in zip(scans, diagnosis, strict=True)]
Fitter(net).fit(DataLoader(data, batch_size=args.bs))

net.eval()
with torch.no_grad():
    for images, targets in DataLoader(data, batch_size=args.bs):
        crops = [images[..., i : i + 12, j : j + 12] for i in (0, 4) for j in (0, 4)]
        logits = torch.stack([net(crop) for crop in crops]).mean(0)
        print(nn.functional.cross_entropy(logits, targets).item())
