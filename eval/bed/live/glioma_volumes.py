import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(1)
rng = np.random.default_rng(1)
MODALITIES = ["t1", "t1ce", "t2", "flair"]


def read_case(depth):
    case = {name: rng.normal(size=(depth, 12, 12)).astype("float32") for name in MODALITIES}
    case["seg"] = rng.choice([0, 1, 2, 4], size=(depth, 12, 12))
    return case


class BrainDataset(Dataset):
    def __init__(self, cases, depth=8):
        self.cases, self.depth = cases, depth

    def __len__(self):
        return len(self.cases)

    def __getitem__(self, i):
        image = np.stack([self.cases[i][name] for name in MODALITIES])
        mask = self.cases[i]["seg"].copy()
        mask[mask == 4] = 3
        image, mask = image[:, : self.depth], mask[: self.depth]
        return {"image": torch.from_numpy(image), "mask": torch.from_numpy(mask).long()}


def block(c_in, c_out):
    return nn.Sequential(nn.Conv3d(c_in, c_out, 3, padding=1), nn.InstanceNorm3d(c_out), nn.ReLU())


class UNet3D(nn.Module):
    def __init__(self, in_channels=1, n_classes=2, base=6):
        super().__init__()
        self.enc, self.bottom = block(in_channels, base), block(base, base * 2)
        self.up = nn.ConvTranspose3d(base * 2, base, 2, stride=2)
        self.dec = block(base * 2, base)
        self.out = nn.Conv3d(base, n_classes, 1)

    def forward(self, x):
        skip = self.enc(x)
        x = self.up(self.bottom(F.max_pool3d(skip, 2)))
        return self.out(self.dec(torch.cat([x, skip], dim=1)))


def dice_loss(logits, mask):
    pred = logits.softmax(1)
    truth = F.one_hot(mask, logits.shape[1]).movedim(-1, 1)
    return 1 - (2 * (pred * truth).sum() + 1) / (pred.sum() + truth.sum() + 1)


class Trainer:
    def __init__(self, model):
        self.model = model
        self.optimizer = torch.optim.AdamW(model.parameters(), 1e-3)

    def step(self, batch):
        logits = self.model(batch["image"])
        loss = F.cross_entropy(logits, batch["mask"]) + dice_loss(logits, batch["mask"])
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        return loss.item()

    def fit(self, loader, epochs):
        for epoch in range(epochs):
            print(epoch, np.mean([self.step(batch) for batch in loader]))


dataset = BrainDataset([read_case(depth) for depth in (10, 14, 8, 12)])
Trainer(UNet3D(in_channels=4, n_classes=4)).fit(DataLoader(dataset, batch_size=2), 2)
