import random
import string

import torch
import torch.nn as nn
from torch.utils.data import DataLoader

random.seed(9)
torch.manual_seed(9)
CHARS = string.digits + string.ascii_lowercase
LENGTH = 5
names = ["".join(random.choices(CHARS, k=random.choice([4, 5, 5]))) for _ in range(16)]
BLANK = len(CHARS)


def load(name):
    image = torch.rand(3, 16, 40)
    image = image.mean(0, keepdim=True)
    label = [CHARS.index(ch) for ch in name]
    label += [BLANK] * (LENGTH - len(label))
    return image, torch.tensor(label)


class CaptchaModel(nn.Module):
    def __init__(self, num_chars):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(1, 8, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(8, 12, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
        )
        self.classifier = nn.Linear(12 * 4 * 10, LENGTH * num_chars)

    def forward(self, x):
        x = self.features(x).flatten(1)
        return self.classifier(x).view(len(x), LENGTH, -1)


train_dl = DataLoader([load(n) for n in names], batch_size=8)
model = CaptchaModel(len(CHARS) + 1)
loss_func = nn.CrossEntropyLoss()
optim = torch.optim.Adam(model.parameters(), lr=1e-3)

for step, (img, label) in enumerate(train_dl):
    pred = model(img)
    optim.zero_grad()
    losses = [loss_func(pred[:, k], label[:, k]) for k in range(LENGTH)]
    sum(losses).backward()
    optim.step()
    print("step", step, [round(part.item(), 2) for part in losses])

model.eval()
sample, _ = load("7xk2p")
print(model(sample.unsqueeze(0)).argmax(-1))
