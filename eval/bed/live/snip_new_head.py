from collections import OrderedDict

import torch
from torch import nn, optim

torch.manual_seed(4)
features = nn.Sequential(nn.Conv2d(3, 16, 7, 2), nn.ReLU(), nn.Conv2d(16, 48, 3))
model = nn.Sequential(
    OrderedDict(
        features=features, pool=nn.AdaptiveAvgPool2d(1), flat=nn.Flatten(), fc=nn.Linear(48, 100)
    )
)

for param in model.parameters():
    param.requires_grad = False
model.fc = nn.Linear(model.fc.in_features, 4)

xrays = torch.rand(8, 1, 32, 32)
labels = torch.tensor([0, 1, 2, 3, 3, 2, 1, 0])
criterion = nn.CrossEntropyLoss()
optimizer = optim.SGD(model.fc.parameters(), lr=0.001, momentum=0.9)

for _ in range(2):
    inputs = xrays.repeat(1, 3, 1, 1)
    optimizer.zero_grad()
    outputs = model(inputs)
    loss = criterion(outputs, labels)
    loss.backward()
    optimizer.step()
