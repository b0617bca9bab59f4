# In[1]:
import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(14)
rng = np.random.default_rng(14)
ANGLES = [0, 90, 180, 270]
photos = rng.random((12, 16, 20, 3), dtype=np.float32)
species = np.arange(12) % 7


def to_tensor(photo):
    return torch.from_numpy(photo[:, 2:18]).permute(2, 0, 1)


def rotate_batch(x):
    views = torch.cat([torch.rot90(x, angle // 90, (2, 3)) for angle in ANGLES])
    return views, torch.arange(len(ANGLES)).repeat_interleave(len(x))


# In[2]:
class RotNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.block1 = nn.Sequential(nn.Conv2d(3, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.block2 = nn.Sequential(nn.Conv2d(6, 10, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.fc = nn.Linear(160, len(ANGLES))

    def forward(self, x):
        x = self.block2(self.block1(x))
        return self.fc(x.reshape(-1, 160))


def step(inputs, labels):
    optimizer.zero_grad()
    loss = criterion(net(inputs), labels)
    loss.backward()
    optimizer.step()
    return loss.item()


# In[3]:
samples = [(to_tensor(p), int(s)) for p, s in zip(photos, species, strict=True)]
loader = DataLoader(samples, batch_size=4)
net, criterion = RotNet(), nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(net.parameters(), lr=0.05)
for images, labels in loader:
    rotated, turns = rotate_batch(images)
    print(step(rotated, turns), labels.shape)

# In[4]:
net.fc = nn.Linear(160, 7)
for name, param in net.named_parameters():
    param.requires_grad = name.startswith("fc")
optimizer = torch.optim.SGD(net.fc.parameters(), lr=0.05)
for images, labels in loader:
    print(step(images, labels))
