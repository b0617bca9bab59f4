import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(18)


class Signs(Dataset):
    def __init__(self):
        self.images = [torch.rand(c, 24, 24) for c in (3, 3, 1, 3)]
        self.boxes = [torch.rand(n, 4) for n in (2, 1, 4, 2)]
        self.labels = [0, 2, 1, 2]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        image = self.images[i].expand(3, -1, -1)
        return image, {"boxes": self.boxes[i], "label": torch.tensor(self.labels[i])}


def collate_fn(batch):
    return torch.stack([b[0] for b in batch]), [b[1] for b in batch]


backbone = nn.Sequential(nn.Conv2d(3, 8, 3, 2), nn.BatchNorm2d(8), nn.Conv2d(8, 16, 3, 2))
classifier, regressor = nn.Linear(16, 3), nn.Linear(16, 4)
for images, targets in DataLoader(Signs(), batch_size=4, collate_fn=collate_fn):
    feats = backbone(images).mean((2, 3))
    cls_loss = nn.functional.cross_entropy(
        classifier(feats), torch.stack([t["label"] for t in targets])
    )
    box_loss = (regressor(feats) - torch.stack([t["boxes"][0] for t in targets])).abs().mean()
    (cls_loss + box_loss).backward()
