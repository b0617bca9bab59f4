import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(11)
names = [f"{pid:04d}_c{cam}" for pid in (2, 7, 10, 23) for cam in (1, 2, 3)]
pids = [int(n[:4]) for n in names]
pid2label = {pid: i for i, pid in enumerate(sorted(set(pids)))}
labels = torch.tensor([pid2label[p] for p in pids])
camids = torch.tensor([int(n[-1]) - 1 for n in names])
crops = torch.rand(len(names), 3, 32, 16)


class Baseline(nn.Module):
    in_planes = 24

    def __init__(self, num_classes, camera_num):
        super().__init__()
        self.base = nn.Sequential(nn.Conv2d(3, 12, 3, 2), nn.ReLU(), nn.Conv2d(12, 24, 3, 2))
        self.cam_embed = nn.Embedding(camera_num, 24)
        self.classifier = nn.Linear(self.in_planes, num_classes, bias=False)

    def forward(self, x, cam):
        feat = self.base(x).mean((2, 3)) + self.cam_embed(cam)
        return self.classifier(feat), feat


class Trainer:
    def __init__(self, model):
        self.model = model
        self.optimizer = torch.optim.Adam(model.parameters(), lr=3.5e-4)
        self.centers = torch.zeros(len(pid2label), 24)

    def triplet(self, feat, target):
        dist = torch.cdist(feat, feat)
        same = target[:, None] == target[None]
        hardest_pos = dist.masked_fill(~same, 0).amax(1)
        hardest_neg = dist.masked_fill(same, 1e4).amin(1)
        return F.relu(hardest_pos - hardest_neg + 0.3).mean()

    def step(self, img, target, cam):
        score, feat = self.model(img, cam)
        id_loss = F.cross_entropy(score, target)
        center_loss = (feat - self.centers.index_select(0, target)).pow(2).mean()
        loss = id_loss + self.triplet(feat, target) + 0.01 * center_loss
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        self.centers = 0.9 * self.centers.index_add(0, target, 0.1 * feat.detach())


trainer = Trainer(Baseline(num_classes=len(pid2label), camera_num=3))
for idx in torch.randperm(len(names)).split(6):
    trainer.step(crops[idx], labels[idx], camids[idx])

with torch.no_grad():
    gallery = torch.cat([trainer.model(crops[i], camids[i])[1] for i in torch.arange(12).split(5)])
    query = trainer.model(crops[:2], camids[:2])[1]
    ranks = torch.mm(query, gallery.t()).argsort(1, descending=True)
