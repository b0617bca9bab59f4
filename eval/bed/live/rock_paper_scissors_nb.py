# %% Rock, paper, scissors from my own photos
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
rng = np.random.default_rng(0)
classes = ["rock", "paper", "scissors"]
photos = [Image.fromarray(rng.integers(0, 255, (48, w, 3), dtype="uint8")) for w in [64, 72] * 12]
photos[5] = photos[5].convert("RGBA")
names = classes * 8


# %%
class Hands(Dataset):
    def __len__(self):
        return len(photos)

    def __getitem__(self, i):
        img = photos[i].convert("RGB")
        img = img.resize((32, 32))
        x = torch.tensor(np.array(img)).float() / 255
        return x.permute(2, 0, 1), classes.index(names[i])


trainloader = DataLoader(Hands(), batch_size=8, shuffle=True)


# %%
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.fc1 = nn.Linear(16 * 5 * 5, 120)
        self.fc2 = nn.Linear(120, 3)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = torch.flatten(x, 1)
        return self.fc2(F.relu(self.fc1(x)))


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.9)

# %%
for epoch in range(2):
    running_loss = 0.0
    for inputs, labels in trainloader:
        optimizer.zero_grad()
        outputs = net(inputs)
        loss = criterion(outputs, labels)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print(epoch, running_loss / len(trainloader))

# %% Try it on one photo
image, label = Hands()[0]
with torch.no_grad():
    guess = net(image.unsqueeze(0)).argmax(1)
print(classes[guess], classes[label])
