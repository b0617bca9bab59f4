import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(0)
np.random.seed(0)
images = [np.random.randint(0, 255, (28, 28, 3), dtype=np.uint8) for _ in range(11)]
images.append(np.random.randint(0, 255, (28, 28, 4), dtype=np.uint8))
labels = [1, 2, 3] * 4


class MyDataset(Dataset):
    def __len__(self):
        return len(images)

    def __getitem__(self, idx):
        img = images[idx]
        img = img[:, :, :3]
        img = torch.from_numpy(img).float() / 255
        return img.permute(2, 0, 1), labels[idx] - 1


model = nn.Sequential(
    nn.Conv2d(3, 8, 3),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Linear(8 * 13 * 13, 3),
)
criterion = nn.CrossEntropyLoss()
for data, target in DataLoader(MyDataset(), batch_size=4):
    loss = criterion(model(data), target)
    loss.backward()
