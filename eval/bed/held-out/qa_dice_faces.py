import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

np.random.seed(6)
torch.manual_seed(6)
files = {f"{i % 6 + 1}_{i:03d}.png": np.random.rand(28, 28, 3) for i in range(30)}
files["2_030.png"] = np.random.rand(28, 28, 4)
files["5_031.png"] = np.random.rand(28, 28)


def to_rgb(img):
    if img.ndim == 2:
        img = np.stack([img] * 3, axis=-1)
    return img[..., :3]


class DiceDataset(Dataset):
    def __init__(self, names):
        self.names = names

    def __len__(self):
        return len(self.names)

    def __getitem__(self, index):
        name = self.names[index]
        img = to_rgb(files[name]).transpose(2, 0, 1)
        label = int(name.split("_")[0]) - 1
        return torch.tensor(img, dtype=torch.float32), label


class CNN(nn.Module):
    def __init__(self, num_classes=2):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.conv2 = nn.Conv2d(6, 12, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.fc1 = nn.Linear(12 * 4 * 4, 40)
        self.fc2 = nn.Linear(40, num_classes)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(-1, 12 * 4 * 4)
        x = F.relu(self.fc1(x))
        return F.log_softmax(self.fc2(x), dim=1)


def fit(model, loader, epochs):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    for epoch in range(epochs):
        correct = 0
        for images, labels in loader:
            optimizer.zero_grad()
            output = model(images)
            loss = F.nll_loss(output, labels)
            loss.backward()
            optimizer.step()
            correct += (output.argmax(1) == labels).sum().item()
        print(f"epoch {epoch}: accuracy {correct / len(loader.dataset):.2f}")


trainloader = DataLoader(DiceDataset(list(files)), batch_size=8)
fit(CNN(num_classes=6), trainloader, epochs=2)
