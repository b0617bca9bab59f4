import copy

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(7)


class Net(nn.Module):
    def __init__(self, n_out):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(2))
        self.fc = nn.Linear(32, n_out)

    def forward(self, x):
        return self.fc(self.features(x).flatten(1))


class Learner:
    def __init__(self, step):
        self.step = step
        self.model = Net(step)
        self.previous = None
        self.exemplars = []

    def grow(self):
        self.previous = copy.deepcopy(self.model)
        self.previous.requires_grad_(False)
        old = self.model.fc
        new = nn.Linear(old.in_features, old.out_features + self.step)
        new.weight.data[: old.out_features] = old.weight.data
        self.model.fc = new

    def fit(self, samples):
        opt = torch.optim.SGD(self.model.parameters(), lr=0.05)
        for images, labels in DataLoader(samples + self.exemplars, batch_size=6, shuffle=True):
            logits = self.model(images)
            loss = F.cross_entropy(logits, labels)
            if self.previous is not None:
                soft = F.softmax(self.previous(images) / 2, dim=1)
                loss = loss + F.cross_entropy(logits[:, : soft.size(1)] / 2, soft)
            opt.zero_grad()
            loss.backward()
            opt.step()

    def remember(self, samples):
        for image, label in samples[:3]:
            self.exemplars.append((image, label))


def task_samples(classes):
    return [(torch.rand(3, 12, 12), c) for _ in range(4) for c in classes]


class_order = [4, 0, 7, 2, 8, 5, 1, 6, 3]
learner = Learner(step=3)
for t in range(3):
    classes = [class_order.index(c) for c in class_order[3 * t : 3 * t + 3]]
    samples = task_samples(classes)
    if t > 0:
        learner.grow()
    learner.fit(samples)
    learner.remember(samples)
    print("task", t, "exemplars", len(learner.exemplars))
