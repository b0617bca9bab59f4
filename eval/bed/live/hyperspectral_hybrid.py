import numpy as np
import torch
from torch import nn

np.random.seed(4)
torch.manual_seed(4)
cube = np.random.rand(10, 10, 40).astype(np.float32)
ground_truth = np.random.randint(0, 7, (10, 10))
COMPONENTS, WINDOW = 12, 7


def apply_pca(data, k):
    flat = data.reshape(-1, data.shape[2])
    flat = flat - flat.mean(0)
    basis = np.linalg.svd(flat, full_matrices=False)[2][:k]
    return (flat @ basis.T).reshape(*data.shape[:2], k)


def make_patches(data, gt):
    m = WINDOW // 2
    data = np.pad(data, ((m, m), (m, m), (0, 0)))
    rows, cols = np.nonzero(gt)
    patches = [data[r : r + WINDOW, c : c + WINDOW] for r, c in zip(rows, cols, strict=True)]
    x = torch.stack([torch.tensor(p) for p in patches])
    return x.permute(0, 3, 1, 2).unsqueeze(1), torch.tensor(gt[rows, cols] - 1)


class HybridNet(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.spectral = nn.Sequential(nn.Conv3d(1, 4, (5, 3, 3)), nn.ReLU())
        self.spatial = nn.Sequential(nn.Conv2d(32, 10, 3), nn.ReLU())
        self.dense = nn.Sequential(nn.Linear(90, 24), nn.ReLU(), nn.Linear(24, classes))

    def forward(self, x):
        x = self.spectral(x)
        x = self.spatial(x.flatten(1, 2))
        return self.dense(x.flatten(1))


class Classifier:
    def __init__(self, classes):
        self.net = HybridNet(classes)
        self.optimizer = torch.optim.Adam(self.net.parameters())
        self.criterion = nn.CrossEntropyLoss()

    def fit(self, x, y, batch_size=32):
        for idx in torch.randperm(len(x)).split(batch_size):
            output = self.net(x[idx])
            loss = self.criterion(output, y[idx])
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
        return self


patches, targets = make_patches(apply_pca(cube, COMPONENTS), ground_truth)
clf = Classifier(classes=6).fit(patches, targets)
print((clf.net(patches).argmax(1) == targets).float().mean())
