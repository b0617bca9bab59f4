import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(9)
CLASSES = ["wall", "floor", "ceiling", "window", "door"]
VOID = 255
SIZE = 16
palette = torch.rand(len(CLASSES), 3)


def read_example(i):
    image = torch.rand(3, 20, 18 + 2 * (i % 3))
    mask = torch.randint(len(CLASSES), image.shape[1:])
    mask[0] = VOID
    return image, mask


def crop(image, mask):
    return image[:, :SIZE, :SIZE], mask[:SIZE, :SIZE]


def colourise(mask):
    mask = mask.masked_fill(mask == VOID, 0)
    return palette.index_select(0, mask.flatten()).view(*mask.shape, 3)


train_set = [crop(*read_example(i)) for i in range(8)]
val_set = [crop(*read_example(i)) for i in range(4)]

backbone = nn.Sequential(
    nn.Conv2d(3, 8, 3, 2, 1),
    nn.ReLU(),
    nn.Conv2d(8, 20, 3, 2, 1),
    nn.ReLU(),
)
backbone.requires_grad_(False)
head = nn.Conv2d(20, len(CLASSES), kernel_size=1)


def segment(images):
    logits = head(backbone(images))
    return F.interpolate(logits, size=images.shape[-2:], mode="bilinear")


criterion = nn.CrossEntropyLoss(ignore_index=VOID)
optimizer = torch.optim.SGD(head.parameters(), lr=0.05)
accumulate = 2

for epoch in range(2):
    for step, (images, masks) in enumerate(DataLoader(train_set, batch_size=2, shuffle=True)):
        loss = criterion(segment(images), masks) / accumulate
        loss.backward()
        if (step + 1) % accumulate == 0:
            optimizer.step()
            optimizer.zero_grad()
    with torch.no_grad():
        for val_images, val_masks in DataLoader(val_set, batch_size=4):
            out = segment(val_images)
            print(epoch, criterion(out, val_masks).item())

figure = torch.cat([colourise(val_masks[0]), colourise(out[0].argmax(0))], dim=1)
print(figure.shape)
