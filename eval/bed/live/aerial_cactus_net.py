import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
rng = np.random.default_rng(0)
sizes = [(40, 40), (48, 36), (36, 52), (44, 44)] * 4
photos = [rng.integers(0, 255, (h, w, 3), dtype=np.uint8) for h, w in sizes]
photos[5] = rng.integers(0, 255, (48, 36, 4), dtype=np.uint8)
labels = [i % 3 for i in range(len(photos))]


class CactusDataset(Dataset):
    def __len__(self):
        return len(photos)

    def __getitem__(self, idx):
        img = photos[idx][:, :, :3]
        img = torch.from_numpy(img).float().permute(2, 0, 1) / 255
        img = F.interpolate(img[None], size=(32, 32))[0]
        return img, labels[idx]


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.fc1 = nn.Linear(16 * 5 * 5, 120)
        self.fc2 = nn.Linear(120, 84)
        self.fc3 = nn.Linear(84, 3)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = torch.flatten(x, 1)
        x = F.relu(self.fc1(x))
        x = F.relu(self.fc2(x))
        return self.fc3(x)


trainloader = DataLoader(CactusDataset(), batch_size=4, shuffle=True)
net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.9)

for epoch in range(2):
    running_loss = 0.0
    for inputs, targets in trainloader:
        optimizer.zero_grad()
        outputs = net(inputs)
        loss = criterion(outputs, targets)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print(f"[{epoch + 1}] loss: {running_loss / len(trainloader):.3f}")
