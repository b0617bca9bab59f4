import argparse
import random

import torch
import torch.nn.functional as F
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--ways", type=int, default=3)
parser.add_argument("--shots", type=int, default=2)
parser.add_argument("--queries", type=int, default=4)
parser.add_argument("--inner-lr", type=float, default=0.1)
args = parser.parse_args([])
random.seed(2)
torch.manual_seed(2)
drawings = {c: torch.rand(random.randint(6, 9), 1, 16, 16) for c in range(12)}


def sample_task(pool, ways):
    xs, ys, xq, yq = [], [], [], []
    for label, c in enumerate(random.sample(pool, ways)):
        images = drawings[c][torch.randperm(len(drawings[c]))]
        xs.append(images[: args.shots])
        xq.append(images[args.shots : args.shots + args.queries])
        ys += [label] * args.shots
        yq += [label] * args.queries
    support, query = torch.stack(xs).flatten(0, 1), torch.stack(xq).flatten(0, 1)
    return support, torch.tensor(ys), query, torch.tensor(yq)


def block(cin, cout):
    return nn.Sequential(nn.Conv2d(cin, cout, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))


features = nn.Sequential(block(1, 8), block(8, 8), nn.Flatten())
head = nn.Linear(8 * 4 * 4, args.ways)
meta_opt = torch.optim.Adam([*features.parameters(), *head.parameters()], lr=1e-3)


def fast_adapt(task, steps):
    support, y_support, query, y_query = task
    fast = list(head.parameters())
    embedded = features(support)
    for _ in range(steps):
        inner_loss = F.cross_entropy(F.linear(embedded, *fast), y_support)
        grads = torch.autograd.grad(inner_loss, fast, create_graph=True)
        fast = [w - args.inner_lr * g for w, g in zip(fast, grads)]  # noqa: B905
    logits = F.linear(features(query), *fast)
    return F.cross_entropy(logits, y_query), (logits.argmax(1) == y_query).float().mean()


def meta_test(pool):
    features.eval()
    scores = [fast_adapt(sample_task(pool, args.ways), 3)[1].item() for _ in range(2)]
    return sum(scores) / len(scores)


for _ in range(2):
    meta_opt.zero_grad()
    meta_loss = 0.0
    for _ in range(3):
        error, accuracy = fast_adapt(sample_task(range(7), args.ways), 2)
        meta_loss = meta_loss + error / 3
    meta_loss.backward()
    meta_opt.step()
print("meta-test accuracy", meta_test(range(7, 12)))
