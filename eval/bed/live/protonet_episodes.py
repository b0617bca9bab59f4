import random
from argparse import Namespace

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(7)
torch.manual_seed(7)
args = Namespace(train_way=5, test_way=3, shot=2, query=3, episodes=3)
images = {c: torch.rand(random.randint(3, 8), 1, 16, 16) for c in range(20)}
classes = [c for c in images if len(images[c]) >= args.shot + args.query]


def conv_block(in_channels, out_channels):
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, 3, padding=1),
        nn.BatchNorm2d(out_channels),
        nn.ReLU(),
        nn.MaxPool2d(2),
    )


class ProtoNet(nn.Module):
    def __init__(self, x_dim=1, hid_dim=8, z_dim=12):
        super().__init__()
        self.encoder = nn.Sequential(
            conv_block(x_dim, hid_dim),
            conv_block(hid_dim, hid_dim),
            conv_block(hid_dim, z_dim),
        )

    def forward(self, x):
        return self.encoder(x).flatten(1)


def sample_episode(way):
    chosen = random.sample(classes, way)
    picks = [images[c][torch.randperm(len(images[c]))[: args.shot + args.query]] for c in chosen]
    data = torch.stack(picks)
    support = data[:, : args.shot].flatten(0, 1)
    query = data[:, args.shot :].flatten(0, 1)
    label = torch.arange(way).repeat_interleave(args.query)
    return support, query, label


def run_episode(model, way):
    support, query, label = sample_episode(way)
    proto = model(support).view(way, args.shot, -1).mean(dim=1)
    logits = 10 * F.normalize(model(query)) @ F.normalize(proto).t()
    loss = F.cross_entropy(logits, label)
    acc = (logits.argmax(1) == label).float().mean()
    return loss, acc


model = ProtoNet()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for _ in range(args.episodes):
    loss, acc = run_episode(model, args.train_way)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

model.eval()
with torch.no_grad():
    print("test accuracy", run_episode(model, args.test_way)[1].item())
