import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
import torch.optim as optim

torch.manual_seed(0)
rng = np.random.default_rng(0)
classes = ("ladybird", "weevil", "stag", "chafer", "click", "rove", "tiger", "dung", "oil", "leaf")
classes += ("longhorn", "diving")
photos = [rng.integers(0, 256, (rng.integers(50, 70), 72, 3), dtype=np.uint8) for _ in range(24)]


def transform(photo):
    img = torch.from_numpy(photo).permute(2, 0, 1).float() / 255
    img = F.interpolate(img[None], size=(48, 48), mode="bilinear")[0]
    return (img - 0.5) / 0.5


trainset = [(transform(photo), i % len(classes)) for i, photo in enumerate(photos)]
trainloader = torch.utils.data.DataLoader(trainset, batch_size=4, shuffle=True)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.pool = nn.MaxPool2d(2)
        self.fc1 = nn.Linear(16 * 9 * 9, 120)
        self.fc2 = nn.Linear(120, 84)
        self.fc3 = nn.Linear(84, len(classes))

    def forward(self, x):
        for conv in (self.conv1, self.conv2):
            x = self.pool(F.relu(conv(x)))
        x = torch.flatten(x, 1)
        x = F.relu(self.fc2(F.relu(self.fc1(x))))
        return self.fc3(x)


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = optim.SGD(net.parameters(), lr=0.002, momentum=0.9)

for epoch in range(2):
    running_loss = 0.0
    for inputs, labels in trainloader:
        optimizer.zero_grad()
        outputs = net(inputs)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print(f"epoch {epoch}: {running_loss / len(trainloader):.3f}")

garden_photo = rng.integers(0, 256, (90, 120, 3), dtype=np.uint8)
with torch.no_grad():
    scores = net(transform(garden_photo).unsqueeze(0))
print("I think it is a", classes[scores.argmax()])
