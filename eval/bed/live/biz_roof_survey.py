import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

CONFIG = {"bands": 3, "width": 8, "classes": 3, "tile": 16, "batch_size": 4, "no_data": 255}


def read_tile(rng, size):
    pixels = rng.random((size, size, 4), dtype=np.float32)
    mask = rng.integers(0, 3, (size, size))
    mask[0] = 255
    return pixels, mask


def to_sample(pixels, mask, tile):
    image = torch.from_numpy(pixels[..., :3]).permute(2, 0, 1)
    return image[:, :tile, :tile], torch.from_numpy(mask[:tile, :tile])


def block(n_in, n_out):
    return nn.Sequential(nn.Conv2d(n_in, n_out, 3, padding=1), nn.BatchNorm2d(n_out), nn.ReLU())


class RoofNet(nn.Module):
    def __init__(self, bands, width, classes):
        super().__init__()
        self.down = block(bands, width)
        self.middle = block(width, width * 2)
        self.up = block(width * 3, width)
        self.head = nn.Conv2d(width, classes, 1)

    def forward(self, x):
        skip = self.down(x)
        deep = F.interpolate(self.middle(F.max_pool2d(skip, 2)), scale_factor=2)
        return self.head(self.up(torch.cat([deep, skip], dim=1)))


class SurveyLoss(nn.Module):
    def __init__(self, no_data):
        super().__init__()
        self.ce = nn.CrossEntropyLoss(ignore_index=no_data)

    def dice(self, logits, masks):
        panel, truth = logits.softmax(1)[:, 2], (masks == 2).float()
        return 1 - 2 * (panel * truth).sum() / (panel.sum() + truth.sum() + 1)

    def forward(self, logits, masks):
        return self.ce(logits, masks), self.dice(logits, masks)


class Trainer:
    def __init__(self, config):
        self.net = RoofNet(config["bands"], config["width"], config["classes"])
        self.criterion = SurveyLoss(config["no_data"])
        self.optimizer = torch.optim.Adam(self.net.parameters())

    def step(self, images, masks):
        self.optimizer.zero_grad()
        ce, dice = self.criterion(self.net(images), masks)
        (ce + dice).backward()
        self.optimizer.step()
        return ce.item(), dice.item()


torch.manual_seed(5)
rng = np.random.default_rng(5)
tiles = [to_sample(*read_tile(rng, size), CONFIG["tile"]) for size in [20, 20, 16, 18] * 2]
trainer = Trainer(CONFIG)
for batch in DataLoader(tiles, batch_size=CONFIG["batch_size"]):
    print(trainer.step(*batch))
