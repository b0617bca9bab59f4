import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(7)
np.random.seed(7)
NUM_POINT, BATCH_SIZE = 32, 4
LAS_CODES = {2: "ground", 3: "shrub", 5: "crown", 64: "stem"}
NUM_CLASSES = len(LAS_CODES)
code2label = {code: i for i, code in enumerate(LAS_CODES)}


class ForestPlots(Dataset):
    def __init__(self):
        counts = [50, 41, 27, 66, 38, 45, 30, 58, 47, 35]
        self.points = [np.random.rand(n, 4).astype(np.float32) for n in counts]  # xyz, intensity
        self.codes = [np.random.choice(list(LAS_CODES), n) for n in counts]

    def __len__(self):
        return len(self.points)

    def __getitem__(self, idx):
        points = self.points[idx]
        labels = np.array([code2label[c] for c in self.codes[idx]])
        choice = np.random.choice(len(points), NUM_POINT, replace=True)
        return points[choice], labels[choice]


class get_model(nn.Module):
    def __init__(self, num_class, channel=9):
        super().__init__()
        self.conv1 = nn.Conv1d(channel, 12, 1)
        self.conv2 = nn.Conv1d(12, 24, 1)
        self.conv3 = nn.Conv1d(36, 16, 1)
        self.conv4 = nn.Conv1d(16, num_class, 1)

    def forward(self, x):
        pointfeat = F.relu(self.conv1(x))
        x = self.conv2(pointfeat).max(2, keepdim=True)[0]
        x = torch.cat([x.expand(-1, -1, pointfeat.size(2)), pointfeat], 1)
        x = self.conv4(F.relu(self.conv3(x)))
        return F.log_softmax(x.transpose(2, 1).contiguous(), dim=-1)


trainDataLoader = DataLoader(ForestPlots(), batch_size=BATCH_SIZE, shuffle=True)
classifier = get_model(NUM_CLASSES, channel=4)
optimizer = torch.optim.Adam(classifier.parameters(), lr=1e-3)
loss_sum = 0
for points, target in trainDataLoader:
    optimizer.zero_grad()
    points = points.transpose(2, 1)
    seg_pred = classifier(points)
    seg_pred = seg_pred.view(-1, NUM_CLASSES)
    loss = F.nll_loss(seg_pred, target.view(-1))
    loss.backward()
    optimizer.step()
    loss_sum += loss.item()
print("Training mean loss:", loss_sum / len(trainDataLoader))
