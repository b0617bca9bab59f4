import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(4)
CATEGORIES = {1: "helmet", 2: "vest", 3: "person"}
GRID = 4


class Detector(nn.Module):
    def __init__(self, num_classes, out_channels=16):
        super().__init__()
        self.backbone = nn.Sequential(
            nn.Conv2d(3, 8, 3, 2, 1), nn.ReLU(), nn.Conv2d(8, 16, 3, 2, 1), nn.ReLU()
        )
        self.cls_head = nn.Conv2d(out_channels, num_classes, 1)
        self.box_head = nn.Conv2d(out_channels, 4, 1)

    def forward(self, images):
        features = self.backbone(images)
        scores = self.cls_head(features).flatten(2).transpose(1, 2)
        return scores, self.box_head(features).flatten(2).transpose(1, 2).sigmoid()


def make_sample(height, width, labels):
    image = torch.rand(3, height, width)
    image = F.interpolate(image[None], size=(16, 16))[0]
    return image, {"boxes": torch.rand(len(labels), 4), "labels": torch.tensor(labels)}


def collate_fn(batch):
    return torch.stack([image for image, _ in batch]), [target for _, target in batch]


def assign(target):
    cell = (target["boxes"][:, :2] * GRID).long()
    index = cell[:, 1] * GRID + cell[:, 0]
    labels, boxes = torch.zeros(GRID**2, dtype=torch.long), torch.zeros(GRID**2, 4)
    labels[index], boxes[index] = target["labels"], target["boxes"]
    return labels, boxes


def compute_losses(scores, boxes, targets):
    labels, true_boxes = map(torch.stack, zip(*map(assign, targets), strict=True))
    positive = labels > 0
    return {
        "cls": F.cross_entropy(scores.flatten(0, 1), labels.flatten()),
        "box": F.smooth_l1_loss(boxes[positive], true_boxes[positive]),
    }


def train_one_epoch(model, optimizer, loader):
    model.train()
    for images, targets in loader:
        loss_dict = compute_losses(*model(images), targets)
        losses = sum(loss_dict.values())
        optimizer.zero_grad()
        losses.backward()
        optimizer.step()
        print({name: round(value.item(), 3) for name, value in loss_dict.items()})


records = [(24, 32, [1, 3]), (32, 24, [2]), (20, 20, [1, 2, 3]), (24, 32, [3])]
loader = DataLoader([make_sample(*r) for r in records], batch_size=2, collate_fn=collate_fn)
model = Detector(num_classes=len(CATEGORIES) + 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.005)
for _ in range(2):
    train_one_epoch(model, optimizer, loader)
