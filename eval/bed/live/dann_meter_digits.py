# %% data: grey scanned digits (source) and colour meter photos (target)
import torch
import torch.nn as nn
from torch.autograd import Function
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(1)
batch_size = 8
scans = torch.rand(20, 1, 16, 16)
scans = scans.repeat(1, 3, 1, 1)
scan_labels = torch.arange(20) % 10
photos = torch.rand(28, 3, 16, 16)
source = DataLoader(TensorDataset(scans, scan_labels), batch_size, shuffle=True)
target = DataLoader(photos, batch_size, shuffle=True)


# %% model
class Reverse(Function):
    @staticmethod
    def forward(ctx, x, alpha):
        ctx.alpha = alpha
        return x.view_as(x)

    @staticmethod
    def backward(ctx, grad):
        return -ctx.alpha * grad, None


class Extractor(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 3)
        self.conv2 = nn.Conv2d(6, 10, 3)
        self.pool = nn.MaxPool2d(2)

    def forward(self, x):
        x = self.pool(self.conv1(x).relu())
        x = self.pool(self.conv2(x).relu())
        return x.view(x.size(0), -1)


extractor = Extractor()
classifier = nn.Sequential(nn.Linear(40, 32), nn.ReLU(), nn.Linear(32, 10))
discriminator = nn.Sequential(nn.Linear(40, 16), nn.ReLU(), nn.Linear(16, 2))
nets = nn.ModuleList([extractor, classifier, discriminator])
optimizer = torch.optim.Adam(nets.parameters(), lr=1e-3)
criterion = nn.CrossEntropyLoss()

# %% training
for epoch in range(2):
    for (xs, ys), xt in zip(source, target, strict=False):
        optimizer.zero_grad()
        fs, ft = extractor(xs), extractor(xt)
        class_loss = criterion(classifier(fs), ys)
        domain = torch.cat([torch.zeros(len(xs)), torch.ones(len(xt))]).long()
        domain_out = discriminator(Reverse.apply(torch.cat([fs, ft]), 0.3))
        domain_loss = criterion(domain_out, domain)
        (class_loss + domain_loss).backward()
        optimizer.step()
    print(epoch, class_loss.item(), domain_loss.item())
