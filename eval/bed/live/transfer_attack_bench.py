"""How well do perturbations found on a surrogate carry over to another classifier?"""

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(11)
NUM_CLASSES, EPS = 5, 8 / 255
images = torch.rand(6, 3, 12, 12)
labels = torch.tensor([0, 1, 2, 3, 4, 1])

surrogate = nn.Sequential(
    nn.Conv2d(3, 6, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(150, NUM_CLASSES)
).eval()
victim = nn.Sequential(
    nn.Conv2d(3, 4, 5), nn.ReLU(), nn.Flatten(), nn.Linear(256, NUM_CLASSES)
).eval()
surrogate.requires_grad_(False)


def iterative_fgsm(model, x, y, steps=3):
    adv = x.clone()
    for _ in range(steps):
        adv.requires_grad_(True)
        loss = F.cross_entropy(model(adv), y)
        (grad,) = torch.autograd.grad(loss, adv)
        adv = adv.detach() + EPS / 2 * grad.sign()
        adv = (x + (adv - x).clamp(-EPS, EPS)).clamp(0, 1)
    return adv


def carlini_wagner(model, x, goal, steps=3):
    w = torch.atanh(x * 1.98 - 0.99).requires_grad_()
    opt = torch.optim.Adam([w], lr=0.05)
    for _ in range(steps):
        adv = (torch.tanh(w) + 1) / 2
        cost = (adv - x).pow(2).sum() + F.cross_entropy(model(adv), goal)
        opt.zero_grad()
        cost.backward()
        opt.step()
    return adv.detach()


def accuracy(model, x, y):
    with torch.no_grad():
        return (model(x).argmax(1) == y).float().mean().item()


def benchmark():
    print("clean", accuracy(victim, images, labels))
    found = [
        iterative_fgsm(surrogate, x, y)
        for x, y in zip(images.split(4), labels.split(4), strict=True)
    ]
    print("i-fgsm", accuracy(victim, torch.cat(found), labels))
    goal = (labels + 1) % NUM_CLASSES
    print("c&w", accuracy(victim, carlini_wagner(surrogate, images, goal), goal))


benchmark()
