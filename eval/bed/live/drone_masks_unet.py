import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

np.random.seed(7)
torch.manual_seed(7)
N_CLASSES = 4


class DroneDataset(Dataset):
    def __init__(self, sizes):
        self.images = [np.random.rand(h, w, 3).astype("float32") for h, w in sizes]
        self.masks = [np.random.choice([0, 1, 2, 3, 255], size) for size in sizes]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        image = torch.from_numpy(self.images[i]).permute(2, 0, 1)
        mask = torch.from_numpy(self.masks[i])
        image = F.interpolate(image[None], (16, 16), mode="bilinear")[0]
        mask = F.interpolate(mask[None, None].float(), (16, 16), mode="nearest")[0, 0]
        return {"image": image, "mask": mask.long()}


def double_conv(cin, cout):
    return nn.Sequential(
        nn.Conv2d(cin, cout, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(cout, cout, 3, padding=1),
        nn.ReLU(),
    )


class UNet(nn.Module):
    def __init__(self, n_channels, n_classes):
        super().__init__()
        self.down1 = double_conv(n_channels, 8)
        self.down2 = double_conv(8, 16)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.dec = double_conv(16, 8)
        self.outc = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        x1 = self.down1(x)
        x2 = self.down2(F.max_pool2d(x1, 2))
        x = self.dec(torch.cat([x1, self.up(x2)], dim=1))
        return self.outc(x)


def dice_loss(logits, masks):
    probs = logits.softmax(dim=1)
    truth = torch.stack([masks == c for c in range(logits.shape[1])], dim=1).float()
    return 1 - (2 * (probs * truth).sum() + 1) / (probs.sum() + truth.sum() + 1)


loader = DataLoader(DroneDataset([(24, 32), (32, 24), (30, 40)] * 2), batch_size=2)
model = UNet(3, N_CLASSES)
criterion = nn.CrossEntropyLoss(ignore_index=255)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)

for epoch in range(2):
    for batch in loader:
        images, masks = batch["image"], batch["mask"]
        output = model(images)
        loss = criterion(output, masks) + dice_loss(output, masks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"Epoch {epoch + 1}: {loss.item():.4f}")
