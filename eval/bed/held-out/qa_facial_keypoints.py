import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

rng = np.random.RandomState(1)
torch.manual_seed(1)
sizes = [(48, 40), (60, 44), (40, 40), (52, 64)] * 3
photos = [rng.randint(0, 255, (h, w, 3)).astype("uint8") for h, w in sizes]
landmarks = [rng.rand(5, 2) * [w, h] for h, w in sizes]


class FaceKeypoints(Dataset):
    def __init__(self, images, points, size):
        self.images, self.points, self.size = images, points, size

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        image = self.images[i]
        h, w = image.shape[:2]
        image = torch.from_numpy(image).permute(2, 0, 1).float() / 255
        image = F.interpolate(image[None], size=(self.size, self.size))[0]
        keypoints = torch.from_numpy(self.points[i] / [w, h]).float()
        return {"image": image, "keypoints": keypoints.flatten()}


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 5),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(8, 16, 3),
            nn.ReLU(),
            nn.MaxPool2d(2),
        )
        self.fc1 = nn.Linear(16 * 6 * 6, 64)
        self.fc2 = nn.Linear(64, 10)

    def forward(self, x):
        x = self.features(x)
        x = x.view(x.size(0), -1)
        return self.fc2(F.relu(self.fc1(x)))


dataset = FaceKeypoints(photos, landmarks, size=32)
train_loader = DataLoader(dataset, batch_size=4)
net = Net()
criterion = nn.SmoothL1Loss()
optimizer = torch.optim.Adam(net.parameters(), lr=0.001)


def train_net(n_epochs):
    for _ in range(n_epochs):
        for data in train_loader:
            output_pts = net(data["image"])
            loss = criterion(output_pts, data["keypoints"])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(loss.item())


train_net(2)
net.eval()
with torch.no_grad():
    face = dataset[0]["image"]
    print(net(face.unsqueeze(0)).view(5, 2))
