from pathlib import Path

import numpy as np
import torch
import torch.nn as nn
import torchvision.transforms.functional as TF
from PIL import Image
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(4)
np.random.seed(4)
SIZE = 64
root = Path("roads")
for folder in ("images", "masks"):
    (root / folder).mkdir(parents=True, exist_ok=True)
for n in range(4):
    tile = np.random.randint(0, 256, (SIZE, SIZE, 3), dtype=np.uint8)
    Image.fromarray(tile).save(root / "images" / f"tile_{n}.jpg")
    Image.fromarray((tile[..., 0] > 180).astype(np.uint8) * 255).save(root / f"masks/tile_{n}.png")


class RoadDataset(Dataset):
    def __init__(self, root):
        self.files = sorted((root / "images").glob("*.jpg"))
        self.mask_dir = root / "masks"

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        path = self.files[index]
        image = TF.to_tensor(Image.open(path))
        mask = np.array(Image.open(self.mask_dir / f"{path.stem}.png").convert("L"))
        return {"image": image, "mask": torch.from_numpy(mask // 255).long()}


def conv_block(in_ch, out_ch):
    return nn.Sequential(nn.Conv2d(in_ch, out_ch, 3, padding=1), nn.BatchNorm2d(out_ch), nn.ReLU())


class UNet(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.enc1, self.enc2 = conv_block(3, 8), conv_block(8, 16)
        self.context = nn.Sequential(nn.AdaptiveAvgPool2d(1), conv_block(16, 16))
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.dec1 = conv_block(16, 8)
        self.outc = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        x1 = self.enc1(x)
        x2 = self.enc2(nn.functional.max_pool2d(x1, 2))
        x2 = x2 + self.context(x2)
        x = self.dec1(torch.cat([self.up(x2), x1], dim=1))
        return self.outc(x)


unet = UNet(n_classes=2)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(unet.parameters(), lr=1e-4)
for batch in DataLoader(RoadDataset(root), batch_size=2, shuffle=True):
    imgs, true_masks = batch["image"], batch["mask"]
    masks_pred = unet(imgs)
    loss = criterion(masks_pred, true_masks)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    road, truth = masks_pred.argmax(1) == 1, true_masks == 1
    print("IoU", ((road & truth).sum() / (road | truth).sum()).item())
