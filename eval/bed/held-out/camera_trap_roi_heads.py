import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(21)
SPECIES = {"deer": 1, "boar": 2, "fox": 3}
ANNOTATIONS = [
    [("deer", 2, 2, 14, 16), ("fox", 16, 12, 28, 24)],
    [("boar", 8, 8, 24, 22)],
    [("deer", 0, 4, 12, 20), ("deer", 14, 2, 26, 14), ("boar", 10, 18, 22, 30)],
    [("fox", 6, 10, 20, 26)],
]
PHOTOS = [torch.rand(c, 32, 32) for c in (3, 3, 1, 1)]


def load_example(i):
    image = PHOTOS[i].expand(3, -1, -1)
    boxes = torch.tensor([a[1:] for a in ANNOTATIONS[i]])
    labels = torch.tensor([SPECIES[a[0]] for a in ANNOTATIONS[i]])
    return image, {"boxes": boxes, "labels": labels}


def collate_fn(batch):
    return torch.stack([b[0] for b in batch]), [b[1] for b in batch]


def roi_pool(features, boxes, size):
    crops = []
    for i, image_boxes in enumerate(boxes):
        for x1, y1, x2, y2 in (image_boxes / 2).long().tolist():
            crop = features[i, :, y1:y2, x1:x2]
            crops.append(F.adaptive_max_pool2d(crop, size))
    return torch.stack(crops)


class Detector(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.backbone = nn.Sequential(nn.Conv2d(3, 8, 3, 2, 1), nn.ReLU(), nn.Conv2d(8, 12, 1))
        self.neck = nn.Conv2d(12, 6, 1)
        self.fc6 = nn.Linear(6 * 3 * 3, 24)
        self.cls_score = nn.Linear(24, num_classes)
        self.bbox_pred = nn.Linear(24, 4)

    def forward(self, images, targets):
        features = self.neck(self.backbone(images))
        boxes = [t["boxes"] for t in targets]
        x = F.relu(self.fc6(roi_pool(features, boxes, size=3).flatten(1)))
        labels = torch.cat([t["labels"] for t in targets])
        return {
            "loss_classifier": F.cross_entropy(self.cls_score(x), labels),
            "loss_box_reg": F.smooth_l1_loss(self.bbox_pred(x), torch.cat(boxes) / 32),
        }


def train_one_epoch(model, optimizer, data_loader):
    for images, targets in data_loader:
        loss_dict = model(images, targets)
        optimizer.zero_grad()
        losses = sum(loss for loss in loss_dict.values())
        losses.backward()
        optimizer.step()
    print({name: round(value.item(), 3) for name, value in loss_dict.items()})


model = Detector(num_classes=len(SPECIES) + 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
dataset = [load_example(i) for i in range(len(PHOTOS))]
data_loader = DataLoader(dataset, batch_size=2, collate_fn=collate_fn)
for _ in range(2):
    train_one_epoch(model, optimizer, data_loader)
