import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(9)
pairs = []
for h, w in [(16, 16), (20, 24), (16, 16), (24, 18)]:
    image, mask = torch.rand(3, h, w), (torch.rand(h, w) > 0.5).float() * 255
    image = F.interpolate(image[None], size=(16, 16))[0]
    mask = F.interpolate(mask[None, None], size=(16, 16))[0, 0]
    pairs.append((image, (mask / 255).long()))


class UNet(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.down = nn.Conv2d(3, 8, 3, padding=1)
        self.middle = nn.Conv2d(8, 16, 3, stride=2, padding=1)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.outc = nn.Conv2d(16, n_classes, 1)

    def forward(self, x):
        x1 = F.relu(self.down(x))
        x2 = self.up(F.relu(self.middle(x1)))
        return self.outc(torch.cat([x1, x2], dim=1))


net = UNet(n_classes=2)
for images, masks in DataLoader(pairs, batch_size=2):
    pred = net(images)
    loss = F.cross_entropy(pred, masks)
    loss.backward()
