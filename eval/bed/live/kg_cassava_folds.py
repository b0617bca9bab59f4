import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset


class CFG:
    size = 16
    batch_size = 4
    target_size = 5
    n_fold = 2
    accum_steps = 2


torch.manual_seed(42)
rng = np.random.default_rng(42)
folds = pd.DataFrame({"label": np.arange(20) % 5, "fold": np.arange(20) % CFG.n_fold})
folds["image"] = [rng.integers(0, 255, (24, 32, 3), dtype=np.uint8) for _ in range(20)]


class TrainDataset(Dataset):
    def __init__(self, df):
        self.images, self.labels = df["image"].values, df["label"].values

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, idx):
        image = self.images[idx][: CFG.size, : CFG.size] / 255
        if rng.random() < 0.5:
            image = np.rot90(image)
        image = image.transpose(2, 0, 1)
        return torch.tensor(image.copy()).float(), torch.tensor(self.labels[idx]).long()


class CustomNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 12, 3), nn.ReLU(), nn.Conv2d(12, 24, 3))
        self.pool = nn.AdaptiveAvgPool2d(1)
        self.fc = nn.Linear(24, CFG.target_size)

    def forward(self, x):
        return self.fc(self.pool(self.features(x)).flatten(1))


def train_fn(loader, model, criterion, optimizer, scaler):
    model.train()
    for step, (images, labels) in enumerate(loader):
        y_preds = model(images)
        loss = criterion(y_preds, labels) / CFG.accum_steps
        scaler.scale(loss).backward()
        if (step + 1) % CFG.accum_steps == 0:
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()


def valid_fn(loader, model, criterion):
    model.eval()
    losses = []
    for images, labels in loader:
        with torch.no_grad():
            views = torch.stack([images, images.flip(3), images.flip(2)])
            logits = model(views.flatten(0, 1))
            logits = logits.view(3, -1, CFG.target_size).mean(0)
        losses.append(criterion(logits, labels).item())
    return np.mean(losses)


for fold in range(CFG.n_fold):
    train_loader = DataLoader(TrainDataset(folds[folds.fold != fold]), CFG.batch_size, shuffle=True)
    valid_loader = DataLoader(TrainDataset(folds[folds.fold == fold]), CFG.batch_size * 2)
    model, criterion = CustomNet(), nn.CrossEntropyLoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
    scaler = torch.amp.GradScaler(enabled=False)
    train_fn(train_loader, model, criterion, optimizer, scaler)
    print(f"fold {fold} avg_val_loss: {valid_fn(valid_loader, model, criterion):.4f}")
