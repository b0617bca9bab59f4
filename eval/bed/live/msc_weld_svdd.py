import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(5)
radiographs = [torch.rand(1, 30, w) for w in (40, 40, 40, 52, 40, 36, 40, 40)]


def transform(img):
    img = F.interpolate(img[None], size=(16, 16), mode="bilinear")[0]
    return (img - img.mean()) / img.abs().mean()


class WeldLeNet(nn.Module):
    def __init__(self, rep_dim=10):
        super().__init__()
        self.rep_dim = rep_dim
        self.conv1 = nn.Conv2d(1, 8, 5, bias=False, padding=2)
        self.conv2 = nn.Conv2d(8, 4, 5, bias=False, padding=2)
        self.fc1 = nn.Linear(4 * 4 * 4, rep_dim, bias=False)

    def forward(self, x):
        x = F.max_pool2d(F.leaky_relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.leaky_relu(self.conv2(x)), 2)
        return self.fc1(x.view(x.size(0), -1))


class DeepSVDDTrainer:
    def __init__(self, n_epochs):
        self.n_epochs = n_epochs
        self.c = None

    def init_center_c(self, loader, net):
        net.eval()
        with torch.no_grad():
            outputs = [net(inputs) for inputs in loader]
        return torch.cat(outputs).mean(0)

    def train(self, loader, net):
        optimizer = torch.optim.Adam(net.parameters(), lr=1e-4, weight_decay=1e-6)
        self.c = self.init_center_c(loader, net)
        net.train()
        for _ in range(self.n_epochs):
            for inputs in loader:
                optimizer.zero_grad()
                dist = torch.sum((net(inputs) - self.c) ** 2, dim=1)
                loss = torch.mean(dist)
                loss.backward()
                optimizer.step()

    def heatmap(self, img, net):
        img = img[None].requires_grad_()
        score = torch.sum((net(img) - self.c) ** 2)
        score.backward()
        return img.grad.abs()[0, 0]


train_loader = DataLoader([transform(img) for img in radiographs], batch_size=3)
net = WeldLeNet()
trainer = DeepSVDDTrainer(n_epochs=2)
trainer.train(train_loader, net)
print(trainer.heatmap(transform(radiographs[3]), net).max())
