import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(6)
CATEGORIES = {1: "person", 3: "car", 8: "truck"}
TO_LABEL = {cat: i + 1 for i, cat in enumerate(CATEGORIES)}


class Traffic(Dataset):
    annotations = ([1, 3], [3, 3, 8], [8], [1, 1, 3, 8])

    def __len__(self):
        return len(self.annotations)

    def __getitem__(self, index):
        cats = self.annotations[index]
        corner = torch.randint(0, 14, (len(cats), 2))
        boxes = torch.cat([corner, corner + torch.randint(6, 18, (len(cats), 2))], 1)
        labels = torch.tensor([TO_LABEL[c] for c in cats])
        return torch.rand(3, 32, 32), {"boxes": boxes, "labels": labels}


def collate_fn(batch):
    images, targets = zip(*batch, strict=True)
    return torch.stack(images), targets


class Detector(nn.Module):
    def __init__(self, num_classes, pool=3):
        super().__init__()
        self.pool = pool
        self.backbone = nn.Sequential(nn.Conv2d(3, 12, 3, padding=1), nn.ReLU())
        self.lateral = nn.Conv2d(12, 8, 1)
        self.fc6 = nn.Linear(8 * 3 * 3, 32)
        self.cls_score = nn.Linear(32, num_classes)
        self.bbox_pred = nn.Linear(32, 4)

    def forward(self, images, targets):
        rois = []
        for fmap, target in zip(self.lateral(self.backbone(images)), targets, strict=True):
            for x1, y1, x2, y2 in target["boxes"].tolist():
                rois.append(F.adaptive_max_pool2d(fmap[:, y1:y2, x1:x2], self.pool))
        hidden = F.relu(self.fc6(torch.stack(rois).flatten(1)))
        labels = torch.cat([t["labels"] for t in targets])
        boxes = torch.cat([t["boxes"] for t in targets]) / 32
        return {
            "loss_classifier": F.cross_entropy(self.cls_score(hidden), labels),
            "loss_box_reg": F.smooth_l1_loss(self.bbox_pred(hidden), boxes),
        }


model = Detector(num_classes=len(CATEGORIES) + 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.005)
for images, targets in DataLoader(Traffic(), batch_size=2, collate_fn=collate_fn):
    loss_dict = model(images, targets)
    optimizer.zero_grad()
    losses = sum(loss for loss in loss_dict.values())
    losses.backward()
    optimizer.step()
