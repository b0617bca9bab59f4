import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
batch_size = 8
classes = {"cloudy": 0, "rain": 1, "shine": 2, "sunrise": 3}
sizes = [(40, 60), (48, 48), (64, 40)]
photos = [torch.randint(0, 256, (*sizes[i % 3], 3), dtype=torch.uint8) for i in range(20)]
folders = [list(classes)[i % 4] for i in range(20)]


class WeatherDataset(Dataset):
    def __init__(self, photos, folders):
        self.photos = photos
        self.folders = folders

    def __len__(self):
        return len(self.photos)

    def __getitem__(self, idx):
        img = self.photos[idx].float() / 255
        img = img.permute(2, 0, 1)
        img = F.interpolate(img[None], size=(32, 32), mode="bilinear")[0]
        return img, classes[self.folders[idx]]


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 8, 3)
        self.conv2 = nn.Conv2d(8, 16, 3)
        self.pool = nn.MaxPool2d(2, 2)
        self.fc1 = nn.Linear(16 * 6 * 6, 32)
        self.fc2 = nn.Linear(32, 4)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(x.size(0), -1)
        x = F.relu(self.fc1(x))
        return self.fc2(x)


trainloader = DataLoader(WeatherDataset(photos, folders), batch_size=batch_size, shuffle=True)
net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)

for epoch in range(2):
    running_loss, correct = 0.0, 0
    for images, labels in trainloader:
        optimizer.zero_grad()
        outputs = net(images)
        _, predicted = torch.max(outputs, 1)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
        correct += (predicted == labels).sum().item()
    print(epoch, running_loss / len(trainloader), correct / len(photos))
