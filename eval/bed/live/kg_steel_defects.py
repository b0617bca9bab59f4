import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(69)
H, W = 8, 24
records = [[(1, "3 9")], [(3, "20 12"), (4, "100 6")], [(2, "60 20")], [(3, "150 8")]] * 3


def make_sample(defects):
    mask = np.zeros(H * W, dtype=np.int64)
    for class_id, rle in defects:
        start, length = map(int, rle.split())
        mask[start : start + length] = class_id
    mask = torch.tensor(mask.reshape(H, W, order="F").copy())
    return {"image": torch.rand(3, H, W), "mask": mask}


class Unet(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.enc1 = nn.Conv2d(3, 6, 3, padding=1)
        self.enc2 = nn.Conv2d(6, 12, 3, stride=2, padding=1)
        self.dec = nn.Conv2d(12 + 6, 6, 3, padding=1)
        self.final = nn.Conv2d(6, classes, 1)

    def forward(self, x):
        skip = self.enc1(x).relu()
        up = F.interpolate(self.enc2(skip).relu(), scale_factor=2)
        return self.final(self.dec(torch.cat([up, skip], 1)).relu())


def dice_loss(logits, masks):
    probs = 1 - logits.softmax(1)[:, 0]
    truth = (masks > 0).float()
    return 1 - (2 * (probs * truth).sum() + 1) / (probs.sum() + truth.sum() + 1)


class Trainer:
    def __init__(self, model, data):
        self.net = model
        self.optimizer = torch.optim.Adam(model.parameters(), lr=5e-4)
        self.loaders = {"train": DataLoader(data[:8], 4), "val": DataLoader(data[8:], 2)}

    def forward(self, batch):
        outputs = self.net(batch["image"])
        masks = batch["mask"]
        return F.cross_entropy(outputs, masks) + dice_loss(outputs, masks)

    def iterate(self, phase):
        self.net.train(phase == "train")
        running_loss = 0.0
        for batch in self.loaders[phase]:
            loss = self.forward(batch)
            if phase == "train":
                loss.backward()
                self.optimizer.step()
                self.optimizer.zero_grad()
            running_loss += loss.item()
        return running_loss / len(self.loaders[phase])

    def start(self, epochs):
        for epoch in range(epochs):
            self.iterate("train")
            with torch.no_grad():
                print(epoch, self.iterate("val"))


trainer = Trainer(Unet(classes=5), [make_sample(r) for r in records])
trainer.start(2)
