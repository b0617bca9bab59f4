import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(22)
rng = np.random.default_rng(22)
pixels = rng.integers(0, 256, (40, 784)).astype("float32") / 255
letters = rng.permutation(np.arange(40) % 26 + 1)
X = torch.from_numpy(pixels).reshape(-1, 1, 28, 28)
Y = torch.from_numpy(letters - 1)
train_loader = DataLoader(TensorDataset(X, Y), batch_size=16)


class ConvNet(nn.Module):
    def __init__(self, num_classes=26):
        super().__init__()
        self.layer1 = nn.Sequential(nn.Conv2d(1, 4, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2))
        self.layer2 = nn.Sequential(nn.Conv2d(4, 8, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2))
        self.fc = nn.Linear(7 * 7 * 8, num_classes)

    def forward(self, x):
        out = self.layer1(x)
        out = self.layer2(out)
        out = out.reshape(out.size(0), -1)
        return self.fc(out)


model = ConvNet()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters())
for images, labels in train_loader:
    outputs = model(images)
    loss = criterion(outputs, labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
