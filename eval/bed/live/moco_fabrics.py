import copy

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(31)
BATCH_SIZE, DIM, QUEUE = 8, 10, 32
photos = [torch.rand(3, 18 + i % 3, 20 + i % 4) for i in range(28)]
weaves = torch.arange(28) % 7


def augment(img):
    top, left = torch.randint(3, (2,)).tolist()
    img = img[:, top : top + 16, left : left + 16]
    return img * (0.8 + 0.4 * torch.rand(1))


class Fabrics(Dataset):
    def __len__(self):
        return len(photos)

    def __getitem__(self, i):
        return [augment(photos[i]), augment(photos[i])], weaves[i]


backbone = nn.Sequential(
    nn.Conv2d(3, 12, 3, stride=2),
    nn.ReLU(),
    nn.Conv2d(12, 24, 3, stride=2),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
)
encoder_q = nn.Sequential(backbone, nn.Linear(24, DIM))
encoder_k = copy.deepcopy(encoder_q)
optimizer = torch.optim.SGD(encoder_q.parameters(), lr=0.03, momentum=0.9)
queue = F.normalize(torch.randn(QUEUE, DIM), dim=1)
loader = DataLoader(Fabrics(), batch_size=BATCH_SIZE, shuffle=True)

for views, _ in loader:
    q = F.normalize(encoder_q(views[0]), dim=1)
    with torch.no_grad():
        for p_q, p_k in zip(encoder_q.parameters(), encoder_k.parameters(), strict=True):
            p_k.data = 0.99 * p_k.data + 0.01 * p_q.data
        k = F.normalize(encoder_k(views[1]), dim=1)
    l_pos = (q * k).sum(dim=1, keepdim=True)
    l_neg = torch.mm(q, queue.t())
    logits = torch.cat([l_pos, l_neg], dim=1) / 0.07
    loss = F.cross_entropy(logits, torch.zeros(len(q), dtype=torch.long))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    queue = torch.cat([k, queue])[:QUEUE]

# linear evaluation
probe = nn.Linear(24, 7)
classifier = nn.Sequential(backbone, probe)
for p in backbone.parameters():
    p.requires_grad = False
probe_optimizer = torch.optim.SGD(probe.parameters(), lr=0.1)
for views, target in loader:
    output = classifier(views[0])
    probe_loss = F.cross_entropy(output, target)
    probe_optimizer.zero_grad()
    probe_loss.backward()
    probe_optimizer.step()
