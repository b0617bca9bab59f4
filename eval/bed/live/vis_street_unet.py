import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(2)
N_CLASSES = 4


def read_pair(h, w):
    mask = torch.randint(0, 4, (h, w))
    mask[:2] = 255
    return torch.rand(3, h, w), mask


def preprocess(image, mask):
    image = F.interpolate(image[None], (24, 24), mode="bilinear")[0]
    mask = F.interpolate(mask[None, None].float(), (24, 24), mode="nearest")[0, 0]
    return image, mask.long()


def block(cin, cout):
    return nn.Sequential(nn.Conv2d(cin, cout, 3, padding=1), nn.BatchNorm2d(cout), nn.ReLU())


class UNet(nn.Module):
    def __init__(self, n_channels, n_classes):
        super().__init__()
        self.inc = block(n_channels, 8)
        self.down = block(8, 16)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.dec = block(16, 8)
        self.outc = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        x1 = self.inc(x)
        x2 = self.down(F.max_pool2d(x1, 2))
        x = torch.cat([self.up(x2), x1], dim=1)
        return self.outc(self.dec(x))


def dice_loss(logits, masks):
    probs = logits.softmax(1)[:, 1]
    road = (masks == 1).float()
    return 1 - (2 * (probs * road).sum() + 1) / (probs.sum() + road.sum() + 1)


pairs = [preprocess(*read_pair(h, w)) for h, w in [(30, 40), (30, 40), (37, 52), (32, 44)]]
loader = DataLoader(pairs, batch_size=2)
model = UNet(3, N_CLASSES)
criterion = nn.CrossEntropyLoss(ignore_index=255)
optimizer = torch.optim.Adam(model.parameters())
for stage in ["ce", "dice"]:
    for images, masks in loader:
        logits = model(images)
        loss = criterion(logits, masks) if stage == "ce" else dice_loss(logits, masks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
