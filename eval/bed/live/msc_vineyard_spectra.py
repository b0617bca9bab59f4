# %% load the flight and its ground truth (0 = not surveyed)
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

np.random.seed(345)
torch.manual_seed(345)
X = np.random.rand(9, 9, 40)
gt = np.random.randint(0, 6, (9, 9))
pca_components, patch_size, class_num = 12, 7, 5

# %% PCA and cubes
flat = X.reshape(-1, X.shape[2]) - X.mean((0, 1))
X = (flat @ np.linalg.svd(flat, full_matrices=False)[2][:pca_components].T).reshape(9, 9, -1)
margin = patch_size // 2
padded = np.pad(X, ((margin, margin), (margin, margin), (0, 0)))
samples = []
for r, c in np.argwhere(gt > 0):
    cube = torch.FloatTensor(padded[r : r + patch_size, c : c + patch_size])
    cube = cube.permute(2, 0, 1).unsqueeze(0)
    samples.append((cube, gt[r, c] - 1))
train_loader = torch.utils.data.DataLoader(samples, batch_size=18, shuffle=True)


# %% model
class HybridSN(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv3d_1 = nn.Conv3d(1, 4, (5, 3, 3))
        self.conv3d_2 = nn.Conv3d(4, 6, (3, 1, 1))
        self.conv2d = nn.Conv2d(36, 8, 3)
        self.fc1 = nn.Linear(72, 20)
        self.fc2 = nn.Linear(20, class_num)

    def forward(self, x):
        out = F.relu(self.conv3d_2(F.relu(self.conv3d_1(x))))
        out = out.reshape(out.shape[0], -1, out.shape[3], out.shape[4])
        out = F.relu(self.conv2d(out))
        out = out.reshape(out.shape[0], -1)
        return self.fc2(F.relu(self.fc1(out)))


# %% train
net = HybridSN()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(net.parameters(), lr=0.001)
total_loss = 0
for inputs, labels in train_loader:
    optimizer.zero_grad()
    outputs = net(inputs)
    loss = criterion(outputs, labels)
    loss.backward()
    optimizer.step()
    total_loss += loss.item()
print("loss avg:", total_loss / len(train_loader))
