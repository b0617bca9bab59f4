# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

rng = np.random.default_rng(42)
torch.manual_seed(42)
IMG_SIZE = 32

# %%
shapes = [(50, 37, 3), (40, 60, 3), (48, 48, 3), (45, 70, 3)] * 4
shapes[9] = (44, 52)
photos = [rng.integers(0, 256, s, dtype=np.uint8) for s in shapes]
names = [f"{'cat' if i % 2 else 'dog'}.{i}.jpg" for i in range(16)]
class_to_int = {"cat": 0, "dog": 1}


class CatDogDataset(Dataset):
    def __init__(self, photos, names):
        self.photos = photos
        self.names = names

    def __len__(self):
        return len(self.names)

    def __getitem__(self, idx):
        img = np.atleast_3d(self.photos[idx])
        if img.shape[2] == 1:
            img = img.repeat(3, axis=2)
        img = torch.from_numpy(img).permute(2, 0, 1).float() / 255
        img = F.interpolate(img[None], size=(IMG_SIZE, IMG_SIZE))[0]
        return img, class_to_int[self.names[idx].split(".")[0]]


train_loader = DataLoader(CatDogDataset(photos, names), batch_size=8, shuffle=True)


# %%
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.fc1 = nn.Linear(16 * 5 * 5, 120)
        self.fc2 = nn.Linear(120, 2)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(-1, 16 * 5 * 5)
        x = F.relu(self.fc1(x))
        return self.fc2(x)


net = Net()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(net.parameters(), lr=1e-3)

# %%
for epoch in range(2):
    for data, target in train_loader:
        optimizer.zero_grad()
        loss = criterion(net(data), target)
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
