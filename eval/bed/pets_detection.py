import os

import numpy as np
import pandas as pd
import torch
from PIL import Image
from torch import nn
from torchvision import ops
from torchvision import transforms as T

torch.manual_seed(8)
noise = np.random.default_rng(8)
os.makedirs("pets", exist_ok=True)
rows = []
for i, count in enumerate([2, 1, 3, 0, 0, 0]):
    mode = "L" if i == 1 else "RGB"
    picture = Image.fromarray(noise.integers(0, 255, (96, 128, 3), dtype=np.uint8))
    picture.convert(mode).save(f"pets/{i:03}.jpg")
    rows += [(f"{i:03}.jpg", ["cat", "dog"][j % 2], 9 * j, 5, 9 * j + 40, 60) for j in range(count)]
annotations = pd.DataFrame(rows, columns=["filename", "species", "xmin", "ymin", "xmax", "ymax"])
LABELS = {"cat": 0, "dog": 1}


class PetDataset(torch.utils.data.Dataset):
    def __init__(self, folder, table, transforms):
        self.folder, self.table, self.transforms = folder, table, transforms
        self.names = sorted(os.listdir(folder))

    def __len__(self):
        return len(self.names)

    def __getitem__(self, idx):
        img = Image.open(os.path.join(self.folder, self.names[idx])).convert("RGB")
        records = self.table[self.table.filename == self.names[idx]]
        boxes = records[["xmin", "ymin", "xmax", "ymax"]].values.tolist()
        boxes = torch.tensor(boxes, dtype=torch.float32).reshape(-1, 4)
        labels = torch.tensor([LABELS[name] for name in records.species], dtype=torch.int64)
        area = (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
        return self.transforms(img), {"boxes": boxes, "labels": labels, "area": area}


def collate_fn(batch):
    return torch.stack([item[0] for item in batch]), [item[1] for item in batch]


backbone = nn.Sequential(nn.Conv2d(3, 16, 3, stride=2, padding=1), nn.ReLU())
box_head = nn.Sequential(nn.Flatten(), nn.Linear(16 * 7 * 7, len(LABELS)))


def detection_loss(images, targets):
    features = backbone(images)
    labels = torch.cat([t["labels"] for t in targets])
    if len(labels) == 0:
        return features.sum() * 0
    rois = ops.roi_align(features, [t["boxes"] for t in targets], 7, spatial_scale=0.5)
    return nn.functional.cross_entropy(box_head(rois), labels)


dataset = PetDataset("pets", annotations, T.Compose([T.ColorJitter(0.1), T.ToTensor()]))
data_loader = torch.utils.data.DataLoader(dataset, 3, num_workers=1, collate_fn=collate_fn)
params = list(backbone.parameters()) + list(box_head.parameters())
optimizer = torch.optim.SGD(params, lr=0.005, momentum=0.9)
for images, targets in data_loader:
    losses = detection_loss(images, targets)
    optimizer.zero_grad()
    losses.backward()
    optimizer.step()
