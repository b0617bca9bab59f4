import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(3)
MAX_DIGITS = 3
BLANK = 10
numbers = ["12", "407", "9", "88", "150", "63", "721", "5", "30", "264"]
crops = [torch.randint(0, 256, (3, 20 + 2 * len(n), 14 * len(n))).byte() for n in numbers]


class DoorNumbers(Dataset):
    def __len__(self):
        return len(numbers)

    def __getitem__(self, idx):
        img = crops[idx].float() / 255
        img = F.interpolate(img[None], size=(32, 32), mode="bilinear")[0]
        digits = [int(c) for c in numbers[idx]]
        digits += [BLANK] * (MAX_DIGITS - len(digits))
        return img, torch.tensor(digits)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.fc1 = nn.Linear(16 * 5 * 5, 64)
        self.heads = nn.ModuleList([nn.Linear(64, 11) for _ in range(MAX_DIGITS)])

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(-1, 16 * 5 * 5)
        x = F.relu(self.fc1(x))
        return [head(x) for head in self.heads]


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)
trainloader = DataLoader(DoorNumbers(), batch_size=4)

for epoch in range(2):
    running_loss = 0.0
    for inputs, labels in trainloader:
        optimizer.zero_grad()
        outputs = net(inputs)
        loss = 0
        for k in range(MAX_DIGITS):
            loss = loss + criterion(outputs[k], labels[:, k])
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print(f"epoch {epoch + 1} loss: {running_loss / len(trainloader):.3f}")
print("Finished Training")
