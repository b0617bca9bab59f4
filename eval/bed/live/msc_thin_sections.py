import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(1234)
rng = np.random.default_rng(1234)
dataset_config = {"Minerals": {"num_classes": 4, "img_size": 16}}
config = dataset_config["Minerals"]
GREY_LEVELS = np.array([0, 85, 170, 255])


class ThinSections(Dataset):
    def __init__(self):
        sizes = [(20, 24), (20, 24), (18, 30), (22, 22), (20, 24), (16, 28)]
        self.images = [rng.integers(0, 256, (h, w, 4), dtype=np.uint8) for h, w in sizes]
        self.masks = [rng.choice(GREY_LEVELS, size) for size in sizes]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, idx):
        s = config["img_size"]
        image, label = self.images[idx][:s, :s], self.masks[idx][:s, :s]
        image = torch.from_numpy(image[..., :3] / 255.0).float()
        image = image.permute(2, 0, 1)
        label = np.searchsorted(GREY_LEVELS, label)
        return {"image": image, "label": torch.from_numpy(label).long()}


class TransUNet(nn.Module):
    def __init__(self, img_size, num_classes, hidden=24):
        super().__init__()
        self.root = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.ReLU())
        self.patch_embeddings = nn.Conv2d(8, hidden, 4, stride=4)
        self.position_embeddings = nn.Parameter(torch.zeros(1, (img_size // 4) ** 2, hidden))
        self.encoder = nn.TransformerEncoderLayer(hidden, 2, 32, batch_first=True)
        self.up = nn.UpsamplingBilinear2d(scale_factor=4)
        self.decoder = nn.Sequential(nn.Conv2d(hidden + 8, 12, 3, padding=1), nn.ReLU())
        self.segmentation_head = nn.Conv2d(12, num_classes, 1)

    def forward(self, x):
        skip = self.root(x)
        grid = self.patch_embeddings(skip)
        tokens = self.encoder(grid.flatten(2).transpose(1, 2) + self.position_embeddings)
        x = self.up(tokens.transpose(1, 2).reshape(grid.shape))
        return self.segmentation_head(self.decoder(torch.cat([x, skip], dim=1)))


def dice_loss(logits, target):
    score = torch.softmax(logits, dim=1)
    target = nn.functional.one_hot(target, logits.size(1)).permute(0, 3, 1, 2)
    return 1 - (2 * (score * target).sum() + 1e-5) / (score.sum() + target.sum() + 1e-5)


net = TransUNet(config["img_size"], config["num_classes"])
ce_loss = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)
for sampled_batch in DataLoader(ThinSections(), batch_size=3):
    image_batch, label_batch = sampled_batch["image"], sampled_batch["label"]
    outputs = net(image_batch)
    loss_ce = ce_loss(outputs, label_batch)
    loss_dice = dice_loss(outputs, label_batch)
    loss = 0.5 * loss_ce + 0.5 * loss_dice
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
