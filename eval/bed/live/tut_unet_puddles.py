import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(11)
NUM_CLASSES = 2


class PuddleDataset(Dataset):
    def __init__(self):
        sizes = [(20, 24), (24, 20), (18, 18), (20, 24), (22, 30), (24, 20)]
        self.images = [torch.rand(h, w, 3) for h, w in sizes]
        self.masks = [(image[..., 2] > 0.7).to(torch.uint8) * 255 for image in self.images]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        image = self.images[index][:16, :16].permute(2, 0, 1)
        mask = self.masks[index][:16, :16]
        mask = mask // 255
        return image, mask.long()


def double_conv(in_channels, out_channels):
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(out_channels, out_channels, 3, padding=1),
        nn.ReLU(),
    )


class UNet(nn.Module):
    def __init__(self, n_class):
        super().__init__()
        self.down = double_conv(3, 8)
        self.pool = nn.MaxPool2d(2)
        self.bottleneck = double_conv(8, 16)
        self.upsample = nn.Upsample(scale_factor=2)
        self.up = double_conv(16 + 8, 8)
        self.last = nn.Conv2d(8, n_class, 1)

    def forward(self, x):
        skip = self.down(x)
        x = self.upsample(self.bottleneck(self.pool(skip)))
        return self.last(self.up(torch.cat([x, skip], dim=1)))


def dice_loss(logits, masks):
    pred = logits.softmax(1)[:, 1]
    return 1 - (2 * (pred * masks).sum() + 1) / (pred.sum() + masks.sum() + 1)


model = UNet(NUM_CLASSES)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
loader = DataLoader(PuddleDataset(), batch_size=3)
for criterion in [nn.CrossEntropyLoss(), dice_loss]:
    for images, masks in loader:
        optimizer.zero_grad()
        logits = model(images)
        loss = criterion(logits, masks)
        loss.backward()
        optimizer.step()
    print(loss.item())
