import torch
import torch.nn as nn

torch.manual_seed(21)
config = {"img": 16, "patch": 4, "dim": 24, "classes": 10, "batch": 8}


class ViT(nn.Module):
    def __init__(self, img, patch, dim, classes):
        super().__init__()
        n_patches = (img // patch) ** 2
        self.to_patches = nn.Conv2d(3, dim, patch, stride=patch)
        self.cls_token = nn.Parameter(torch.zeros(1, 1, dim))
        self.pos = nn.Embedding(n_patches + 1, dim)
        self.block = nn.TransformerEncoderLayer(dim, 2, 48, batch_first=True)
        self.head = nn.Linear(dim, classes)

    def forward(self, x):
        x = self.to_patches(x).flatten(2).transpose(1, 2)
        x = torch.cat([self.cls_token.expand(len(x), -1, -1), x], dim=1)
        x = x + self.pos(torch.arange(x.size(1)))
        x = self.block(x)
        return self.head(x[:, 0])


def augment(image):
    if torch.rand(1) < 0.5:
        image = image.flip(-1)
    if torch.rand(1) < 0.5:
        top, left = torch.randint(0, 4, (2,)).tolist()
        image = image[:, top : top + 12, left : left + 12]
        image = nn.functional.interpolate(image[None], size=16)[0]
    return image


def batches(images, labels, size):
    order = torch.randperm(len(images))
    for start in range(0, len(images), size):
        idx = order[start : start + size]
        yield torch.stack([augment(images[i]) for i in idx]), labels.index_select(0, idx)


def train_one_epoch(model, optimizer, loss_fn):
    model.train()
    total = 0.0
    for xb, yb in batches(x_train, y_train, config["batch"]):
        logits = model(xb)
        loss = loss_fn(logits, yb)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        total += loss.item()
    return total


x_all, y_all = torch.rand(40, 3, 16, 16), torch.arange(40) % 10
x_train, y_train = x_all[:32], y_all[:32]
vit = ViT(config["img"], config["patch"], config["dim"], config["classes"])
adam = torch.optim.Adam(vit.parameters(), lr=3e-4)
for epoch in range(2):
    print(epoch, train_one_epoch(vit, adam, nn.CrossEntropyLoss()))
