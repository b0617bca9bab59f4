import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(4)


class CrackData(Dataset):
    def __init__(self, shapes):
        self.images = [torch.rand(3, h, w) for h, w in shapes]
        self.masks = [(torch.rand(1, h, w) > 0.8).float() * 255 for h, w in shapes]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        image, mask = self.images[i], self.masks[i]
        image = F.interpolate(image.unsqueeze(0), (16, 16), mode="bilinear").squeeze(0)
        mask = F.interpolate(mask.unsqueeze(0), (16, 16), mode="nearest").squeeze(0)
        mask = mask / 255
        return {"image": image, "mask": mask[0].long()}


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
        x = torch.cat([x1, self.up(x2)], dim=1)
        return self.outc(self.dec(x))


def dice_loss(logits, target):
    pred = logits.softmax(1)[:, -1]
    overlap = (pred * target).sum()
    return 1 - (2 * overlap + 1) / (pred.sum() + target.sum() + 1)


def fit(model, loader, loss_fn):
    opt = torch.optim.Adam(model.parameters(), 1e-3)
    for batch in loader:
        loss = loss_fn(model(batch["image"]), batch["mask"])
        opt.zero_grad()
        loss.backward()
        opt.step()
    return loss.item()


loader = DataLoader(CrackData([(24, 32), (24, 32), (32, 24), (20, 20)] * 2), batch_size=4)
for loss_fn in (nn.CrossEntropyLoss(), dice_loss):
    print(fit(UNet(n_channels=3, n_classes=2), loader, loss_fn))
