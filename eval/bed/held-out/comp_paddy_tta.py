import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset


class CFG:
    seed = 42
    size = 16
    n_fold = 2
    epochs = 2
    batch_size = 4
    target_size = 5


np.random.seed(CFG.seed)
torch.manual_seed(CFG.seed)
shapes = [(24, 18, 3) if i % 5 else (18, 24, 3) for i in range(16)]
images = [np.random.randint(0, 255, shape, dtype=np.uint8) for shape in shapes]
labels = np.arange(16) % 5
folds = np.arange(16) % CFG.n_fold


class PaddyDataset(Dataset):
    def __init__(self, rows):
        self.rows = rows

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        image = torch.from_numpy(images[self.rows[i]]).permute(2, 0, 1) / 255
        image = F.interpolate(image[None], size=(CFG.size, CFG.size))[0]
        return image, labels[self.rows[i]]


class CustomModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone = nn.Sequential(nn.Conv2d(3, 8, 3, 2), nn.SiLU(), nn.Conv2d(8, 20, 3, 2))
        self.pool = nn.AdaptiveAvgPool2d(1)
        self.fc = nn.Linear(20, CFG.target_size)

    def forward(self, x):
        return self.fc(self.pool(self.backbone(x)).flatten(1))


def train_fn(loader, model, optimizer):
    model.train()
    for x, y in loader:
        y_preds = model(x)
        loss = F.cross_entropy(y_preds, y)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()


def valid_fn(loader, model):
    model.eval()
    losses = []
    for x, y in loader:
        views = torch.stack([x, x.flip(2), x.flip(3)])
        with torch.no_grad():
            logits = model(views.flatten(0, 1))
        logits = logits.view(len(views), len(x), -1).mean(0)
        losses.append(F.cross_entropy(logits, y).item())
    return np.mean(losses)


for fold in range(CFG.n_fold):
    train_loader = DataLoader(PaddyDataset(np.where(folds != fold)[0]), CFG.batch_size)
    valid_loader = DataLoader(PaddyDataset(np.where(folds == fold)[0]), CFG.batch_size)
    model = CustomModel()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
    for epoch in range(CFG.epochs):
        train_fn(train_loader, model, optimizer)
        print(f"fold {fold} epoch {epoch} val {valid_fn(valid_loader, model):.4f}")
