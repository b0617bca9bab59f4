import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(5)
rng = np.random.RandomState(5)
STRUCTURES = ["background", "right ventricle", "myocardium", "left ventricle"]
DIAGNOSES = ["NOR", "DCM", "HCM"]


class CineDataset(Dataset):
    def __init__(self, slices):
        self.volumes = [rng.rand(d, 12, 12).astype("float32") for d in slices]
        self.masks = [rng.randint(0, 4, (d, 12, 12)).astype("uint8") for d in slices]

    def __len__(self):
        return len(self.volumes)

    def __getitem__(self, idx):
        volume, mask = self.volumes[idx], self.masks[idx]
        volume, mask = volume[:6], mask[:6]
        return {
            "image": torch.from_numpy(volume).unsqueeze(0),
            "mask": torch.from_numpy(mask).long(),
            "diagnosis": idx % 3,
        }


def block(cin, cout):
    return nn.Sequential(nn.Conv3d(cin, cout, 3, padding=1), nn.BatchNorm3d(cout), nn.ReLU())


class CardiacNet(nn.Module):
    def __init__(self, n_structures, n_diagnoses):
        super().__init__()
        self.enc = block(1, 4)
        self.bottom = block(4, 8)
        self.up = nn.ConvTranspose3d(8, 4, 2, stride=2)
        self.dec = block(4 + 4, 4)
        self.seg_head = nn.Conv3d(4, n_structures, 1)
        self.cls_head = nn.Linear(8 * 3 * 6 * 6, n_diagnoses)

    def forward(self, x):
        skip = self.enc(x)
        deep = self.bottom(F.max_pool3d(skip, 2))
        x = self.dec(torch.cat([self.up(deep), skip], dim=1))
        return self.seg_head(x), self.cls_head(deep.view(deep.size(0), -1))


def dice_loss(logits, mask):
    pred = logits.softmax(dim=1)
    truth = F.one_hot(mask, len(STRUCTURES)).permute(0, 4, 1, 2, 3).float()
    return 1 - (2 * (pred * truth).sum() + 1) / (pred.sum() + truth.sum() + 1)


def train_one_epoch(model, loader, optimizer):
    model.train()
    for batch in loader:
        optimizer.zero_grad()
        seg, cls = model(batch["image"])
        seg_loss = F.cross_entropy(seg, batch["mask"]) + dice_loss(seg, batch["mask"])
        cls_loss = F.cross_entropy(cls, batch["diagnosis"])
        (seg_loss + 0.5 * cls_loss).backward()
        optimizer.step()
    return seg_loss.item(), cls_loss.item()


net = CardiacNet(len(STRUCTURES), len(DIAGNOSES))
opt = torch.optim.AdamW(net.parameters(), lr=1e-3)
train_loader = DataLoader(CineDataset([8, 10, 7, 9, 6, 8]), batch_size=3)
for _ in range(2):
    print(train_one_epoch(net, train_loader, opt))
