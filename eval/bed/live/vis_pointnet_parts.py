import torch
import torch.nn as nn
import torch.nn.functional as F
import torch.utils.data

torch.manual_seed(14)
num_part, num_category, npoints = 6, 3, 40


class PartDataset(torch.utils.data.Dataset):
    def __init__(self):
        self.clouds = [torch.randn(n, 6) for n in (71, 55, 90, 64)]
        self.parts = [torch.randint(1, 7, (len(c),)) for c in self.clouds]

    def __len__(self):
        return len(self.clouds)

    def __getitem__(self, index):
        cloud, seg = self.clouds[index], self.parts[index] - 1
        choice = torch.randperm(len(cloud))[:npoints]
        return cloud[choice, :3], index % 3, seg[choice]


class PointNetSeg(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv1d(3, 16, 1)
        self.conv2 = nn.Conv1d(16, 32, 1)
        self.category = nn.Embedding(num_category, 4)
        self.fc = nn.Linear(32 + 4, 12)
        self.conv3 = nn.Conv1d(16 + 12, num_part, 1)

    def forward(self, x, cls):
        local = F.relu(self.conv1(x))
        pooled = torch.max(self.conv2(local), 2)[0]
        code = self.fc(torch.cat([pooled, self.category(cls)], 1))
        x = torch.cat([local, code.unsqueeze(2).expand(-1, -1, x.size(2))], 1)
        return F.log_softmax(self.conv3(x), dim=1).transpose(2, 1).contiguous()


dataloader = torch.utils.data.DataLoader(PartDataset(), batch_size=2)
classifier = PointNetSeg()
optimizer = torch.optim.Adam(classifier.parameters(), lr=0.001)

for epoch in range(2):
    for points, cls, target in dataloader:
        points = points.transpose(2, 1)
        optimizer.zero_grad()
        pred = classifier(points, cls).view(-1, num_part)
        loss = F.nll_loss(pred, target.view(-1))
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        hits = classifier(points, cls).argmax(2) == target
    print(epoch, hits.float().mean().item())
