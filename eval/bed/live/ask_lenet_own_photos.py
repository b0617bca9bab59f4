import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(1)
classes = ("rose", "tulip", "daisy", "lily", "orchid")
photos = [torch.rand(3, h, w) for h, w in [(48, 64), (60, 60), (64, 48), (40, 56)] * 3]


class Flowers(Dataset):
    def __len__(self):
        return len(photos)

    def __getitem__(self, idx):
        img = F.interpolate(photos[idx][None], size=(32, 32))[0]
        return img, idx % len(classes)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.fc1 = nn.Linear(16 * 5 * 5, 84)
        self.fc2 = nn.Linear(84, len(classes))

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(-1, 16 * 5 * 5)
        return self.fc2(F.relu(self.fc1(x)))


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.9)
for inputs, labels in DataLoader(Flowers(), batch_size=4, shuffle=True):
    optimizer.zero_grad()
    loss = criterion(net(inputs), labels)
    loss.backward()
    optimizer.step()
