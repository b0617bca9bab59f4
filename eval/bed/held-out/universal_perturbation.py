"""Robustness of a small classifier to one shared perturbation and to per-image ones."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(9)
gen = np.random.default_rng(9)
EPS, TARGET = 8 / 255, 4
files = [gen.integers(0, 256, (14, 14, c), dtype=np.uint8) for c in [3, 3, 3, 4, 3, 3] * 2]


def load(pixels):
    return torch.from_numpy(pixels[..., :3]).permute(2, 0, 1).float() / 255


data = [(load(f), i % 5) for i, f in enumerate(files)]
loader = DataLoader(data, batch_size=5)
victim = nn.Sequential(nn.Conv2d(3, 6, 3), nn.ReLU(), nn.Flatten(), nn.Linear(6 * 12 * 12, 5))
victim.eval().requires_grad_(False)


def fit_universal(model, epochs=2):
    delta = torch.zeros(1, 3, 14, 14, requires_grad=True)
    optimizer = torch.optim.Adam([delta], lr=0.01)
    for _ in range(epochs):
        for x, _ in loader:
            wanted = torch.full((len(x),), TARGET)
            noise = EPS * torch.tanh(delta)
            loss = F.cross_entropy(model((x + noise).clamp(0, 1)), wanted)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return EPS * torch.tanh(delta.detach())


def momentum_attack(model, x, y, steps=3):
    adv, momentum = x.clone(), torch.zeros_like(x)
    for _ in range(steps):
        adv.requires_grad_(True)
        cost = F.cross_entropy(model(adv), y)
        (g,) = torch.autograd.grad(cost, adv)
        momentum = momentum + g / g.abs().mean()
        adv = (adv + EPS / steps * momentum.sign()).clamp(0, 1).detach()
    return adv


def boundary_distance(model, image):
    x = image.unsqueeze(0).clone().requires_grad_(True)
    scores = model(x)[0]
    top, *others = scores.argsort(descending=True).tolist()
    distances = []
    for k in others:
        (w,) = torch.autograd.grad(scores[k] - scores[top], x, retain_graph=True)
        distances.append(((scores[top] - scores[k]) / w.norm()).item())
    return min(distances)


def evaluate(model, shared):
    fooled = robust = 0
    for images, labels in loader:
        fooled += (model(images + shared).argmax(1) == TARGET).sum().item()
        robust += (model(momentum_attack(model, images, labels)).argmax(1) == labels).sum().item()
    return fooled / len(data), robust / len(data)


print(evaluate(victim, fit_universal(victim)), boundary_distance(victim, data[0][0]))
