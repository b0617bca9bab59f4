import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(7)
np.random.seed(7)
HEIGHT, WIDTH, SIZE = 18, 26, 16
N_ROOT, N_VOWEL, N_CONSONANT = 14, 11, 7
pixels = np.zeros((22, HEIGHT, WIDTH), dtype=np.float32)
for k in range(22):
    pixels[k, 2 : 10 + k % 5, 3 : 15 + k % 7] = np.random.rand() + 0.2
labels = np.array([[k % 14, k % 11, k % 7] for k in range(22)])


def crop_resize(img):
    rows, cols = np.where(img > 0.1)
    img = torch.from_numpy(img[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1])
    return F.interpolate(img[None, None], size=(SIZE, SIZE))[0, 0]


class BengaliDataset(Dataset):
    def __len__(self):
        return len(pixels)

    def __getitem__(self, index):
        image = crop_resize(pixels[index])
        return image.unsqueeze(0), labels[index]


class GraphemeNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 8, 3, padding=1)
        self.conv2 = nn.Conv2d(8, 16, 3, padding=1)
        self.fc = nn.Linear(16 * 4 * 4, 32)
        self.heads = nn.ModuleList(nn.Linear(32, n) for n in (N_ROOT, N_VOWEL, N_CONSONANT))

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = F.relu(self.fc(x.view(x.size(0), -1)))
        return [head(x) for head in self.heads]


def mixup_criterion(pred, y_a, y_b, lam):
    return lam * F.cross_entropy(pred, y_a) + (1 - lam) * F.cross_entropy(pred, y_b)


model = GraphemeNet()
optimizer = torch.optim.Adam(model.parameters(), lr=4e-4)
for images, targets in DataLoader(BengaliDataset(), batch_size=8, shuffle=True):
    lam = np.random.beta(0.4, 0.4)
    indices = torch.randperm(images.size(0))
    shuffled = targets[indices]
    root, vowel, consonant = model(lam * images + (1 - lam) * images[indices])
    loss1 = mixup_criterion(root, targets[:, 0], shuffled[:, 0], lam)
    loss2 = mixup_criterion(vowel, targets[:, 1], shuffled[:, 1], lam)
    loss3 = mixup_criterion(consonant, targets[:, 2], shuffled[:, 2], lam)
    optimizer.zero_grad()
    loss = 2 * loss1 + loss2 + loss3
    loss.backward()
    optimizer.step()
print("last loss", loss.item())
