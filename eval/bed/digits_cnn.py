import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(1)
np.random.seed(1)
batch_size = 32

pixels = np.random.randint(0, 256, (100, 28, 28), dtype=np.uint8)
digits = np.arange(100) % 10
X = torch.from_numpy(pixels).float().div(255).unsqueeze(1)
y = torch.from_numpy(digits)
train_loader = DataLoader(TensorDataset(X[:80], y[:80]), batch_size=batch_size, shuffle=True)
test_loader = DataLoader(TensorDataset(X[80:], y[80:]), batch_size=batch_size)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 10, kernel_size=5)
        self.conv2 = nn.Conv2d(10, 20, kernel_size=5)
        self.pool = nn.MaxPool2d(2, 2)
        self.fc1 = nn.Linear(20 * 4 * 4, 50)
        self.fc2 = nn.Linear(50, 10)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(x.size(0), -1)
        x = F.relu(self.fc1(x))
        return self.fc2(x)


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)

for epoch in range(2):
    running_loss = 0.0
    for i, (images, labels) in enumerate(train_loader):
        optimizer.zero_grad()
        outputs = net(images)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
        print(f"[{epoch + 1}, {i + 1}] loss: {running_loss / (i + 1):.3f}")

    class_correct = [0] * 10
    with torch.no_grad():
        for data, target in test_loader:
            _, predicted = torch.max(net(data), 1)
            hits = predicted == target
            for j in range(len(target)):
                class_correct[target[j]] += hits[j].item()
    print("accuracy:", sum(class_correct) / len(test_loader.dataset))
