import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

SEED, TILE, IN_CHANS, NUM_CLASSES, NFOLDS, BS = 2023, 8, 5, 2, 2, 4
torch.manual_seed(SEED)
rng = np.random.default_rng(SEED)
volume = rng.random((8, 20, 18), dtype=np.float32)
mask_png = (volume > 0.7).astype(np.uint8) * 255


def get_tiles(z):
    half = IN_CHANS // 2
    image = torch.from_numpy(volume[z - half : z + half + 1])
    mask = torch.from_numpy(mask_png[z] // 255).long()
    pad = (0, -image.shape[2] % TILE, 0, -image.shape[1] % TILE)
    image, mask = F.pad(image, pad), F.pad(mask, pad)
    return [
        (image[:, y : y + TILE, x : x + TILE], mask[y : y + TILE, x : x + TILE])
        for y in range(0, mask.shape[0], TILE)
        for x in range(0, mask.shape[1], TILE)
    ]


class UNet(nn.Module):
    def __init__(self, in_chans):
        super().__init__()
        self.enc1 = nn.Conv2d(in_chans, 6, 3, padding=1)
        self.enc2 = nn.Conv2d(6, 12, 3, stride=2, padding=1)
        self.dec = nn.Conv2d(12 + 6, 6, 3, padding=1)
        self.seg_head = nn.Conv2d(6, NUM_CLASSES, 1)
        self.cls_head = nn.Linear(12, 2)

    def forward(self, x):
        e1 = F.relu(self.enc1(x))
        e2 = F.relu(self.enc2(e1))
        d = self.dec(torch.cat([F.interpolate(e2, scale_factor=2.0), e1], 1))
        return self.seg_head(F.relu(d)), self.cls_head(e2.mean((2, 3)))


def dice_loss(logits, masks):
    pred = logits.softmax(1)[:, 1]
    return 1 - (2 * (pred * masks).sum() + 1) / (pred.sum() + masks.sum() + 1)


def criterion(seg, cls, masks):
    has_vessel = (masks.flatten(1).sum(1) > 0).long()
    return dice_loss(seg, masks) + F.cross_entropy(seg, masks) + F.cross_entropy(cls, has_vessel)


models = []
for fold in range(NFOLDS):
    tiles = [t for z in range(2, 6) if z % NFOLDS != fold for t in get_tiles(z)]
    model = UNet(IN_CHANS)
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3)
    for images, masks in DataLoader(tiles, batch_size=BS, shuffle=True):
        seg, cls = model(images)
        loss = criterion(seg, cls, masks)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    models.append(model.eval())

test = get_tiles(3)[0][0][None]
with torch.no_grad():
    preds = [m(test.rot90(k, (2, 3)))[0].rot90(-k, (2, 3)) for m in models for k in range(4)]
print(torch.stack(preds).mean(0).argmax(1).sum())
