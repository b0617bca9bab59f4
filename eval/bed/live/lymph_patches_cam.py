# %%
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(1)
np.random.seed(1)
tiles = [np.random.randint(0, 256, (32, 32, 4), dtype=np.uint8) for _ in range(12)]
labels = torch.tensor([0, 1] * 6)


def to_tensor(tile):
    rgb = tile[:, :, :3]
    return torch.from_numpy(rgb).permute(2, 0, 1).float() / 255


X = torch.stack([to_tensor(t) for t in tiles])


# %%
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 8, 3)
        self.conv2 = nn.Conv2d(8, 16, 3)
        self.fc1 = nn.Linear(16 * 6 * 6, 32)
        self.fc2 = nn.Linear(32, 2)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        self.maps = F.relu(self.conv2(x))
        x = F.max_pool2d(self.maps, 2)
        x = x.view(x.size(0), -1)
        return self.fc2(F.relu(self.fc1(x)))


net = Net()
opt = torch.optim.SGD(net.parameters(), lr=0.01)
for start in range(0, 12, 4):
    opt.zero_grad()
    loss = F.cross_entropy(net(X[start : start + 4]), labels[start : start + 4])
    loss.backward()
    opt.step()


# %%
def grad_cam(image):
    scores = net(image)
    net.maps.retain_grad()
    cams = []
    for c in range(2):
        net.maps.grad = None
        scores[0, c].backward(retain_graph=True)
        weights = net.maps.grad.mean((2, 3), keepdim=True)
        cams.append(F.relu((weights * net.maps).sum(1)).detach())
    return cams


net.eval()
print(grad_cam(X[0].unsqueeze(0))[1].shape)
