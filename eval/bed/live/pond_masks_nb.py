# In[1]:
import numpy as np
import torch
import torch.nn as nn
from PIL import Image
from torch.utils.data import DataLoader

rng = np.random.default_rng(11)
torch.manual_seed(11)
sizes = [(30, 40), (36, 36)] * 4
tiles = [Image.fromarray(rng.integers(0, 255, (*s, 3), dtype=np.uint8)) for s in sizes]
masks = [Image.fromarray((rng.random(s) > 0.7).astype(np.uint8) * 255) for s in sizes]

# In[2]:
dataset = []
for tile, mask in zip(tiles, masks, strict=True):
    tile = tile.resize((16, 16))
    mask = mask.resize((16, 16), Image.NEAREST)
    x = torch.from_numpy(np.array(tile)).permute(2, 0, 1) / 255
    y = torch.from_numpy(np.array(mask) // 255).long()
    dataset.append((x, y))
train_dl = DataLoader(dataset, batch_size=4)


# In[3]:
def block(a, b):
    return nn.Sequential(nn.Conv2d(a, b, 3, padding=1), nn.BatchNorm2d(b), nn.ReLU())


class UNet(nn.Module):
    def __init__(self, n_channels, n_classes):
        super().__init__()
        self.down = block(n_channels, 8)
        self.middle = block(8, 16)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.decode = block(16, 8)
        self.head = nn.Conv2d(8, n_classes, 1)

    def forward(self, x):
        skip = self.down(x)
        x = self.up(self.middle(nn.functional.max_pool2d(skip, 2)))
        return self.head(self.decode(torch.cat([skip, x], dim=1)))


def dice_loss(logits, target):
    water = logits.softmax(1)[:, 1]
    return 1 - (2 * (water * target).sum() + 1) / (water.sum() + target.sum() + 1)


# In[4]:
unet = UNet(3, 2)
ce = nn.CrossEntropyLoss()
opt = torch.optim.Adam(unet.parameters(), lr=1e-3)
for epoch in range(2):
    for xb, yb in train_dl:
        out = unet(xb)
        loss = ce(out, yb) + dice_loss(out, yb)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, loss.item())
