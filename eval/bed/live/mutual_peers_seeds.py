# Deep mutual learning: two small networks teach each other
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(13)
cfg = {"classes": 6, "size": 12, "batch": 5, "lr": 0.05}


class Seeds(Dataset):
    def __init__(self):
        self.images = [torch.rand(1 if i == 7 else 3, 12, 12) for i in range(12)]

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        image = self.images[i]
        image = image.expand(3, -1, -1)
        return image, i % 6


class Peer(nn.Module):
    def __init__(self, width, num_classes=4):
        super().__init__()
        self.conv1 = nn.Conv2d(3, width, 3, padding=1)
        self.conv2 = nn.Conv2d(width, 2 * width, 3, padding=1)
        self.flat = 2 * width * 3 * 3
        self.fc = nn.Linear(self.flat, num_classes)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = torch.flatten(x, 1)
        return self.fc(x)


peers = [Peer(8, cfg["classes"]), Peer(4, cfg["classes"])]
optimizers = [torch.optim.SGD(p.parameters(), lr=cfg["lr"]) for p in peers]
loader = DataLoader(Seeds(), batch_size=cfg["batch"])

for epoch in range(2):
    for x, y in loader:
        perm = torch.randperm(len(x))
        x = 0.7 * x + 0.3 * x[perm]
        outputs = [peer(x) for peer in peers]
        for k, opt in enumerate(optimizers):
            out = outputs[k]
            ce = 0.7 * F.cross_entropy(out, y) + 0.3 * F.cross_entropy(out, y[perm])
            other = outputs[1 - k].detach()
            kl = F.kl_div(out.log_softmax(1), other.softmax(1), reduction="batchmean")
            loss = ce + kl
            opt.zero_grad()
            loss.backward()
            opt.step()

    with torch.no_grad():
        for x, y in loader:
            vote = torch.stack([peer(x) for peer in peers]).mean(0)
            print(epoch, F.cross_entropy(vote, y).item())
