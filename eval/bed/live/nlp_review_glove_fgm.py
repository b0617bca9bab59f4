"""Review ratings from static and tuned word vectors, with adversarial training."""

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(27)
N_WORDS, VECTOR_DIM, UNK = 50, 25, 1
glove = torch.randn(N_WORDS, VECTOR_DIM)
raw_ids = torch.randint(2, 80, (18, 16))
reviews = raw_ids.masked_fill(raw_ids >= N_WORDS, UNK)
stars = torch.arange(18) % 5 + 1


class TwoChannelCNN(nn.Module):
    def __init__(self, vectors, filters=6):
        super().__init__()
        self.static = nn.Embedding.from_pretrained(vectors.clone())
        self.tuned = nn.Embedding.from_pretrained(vectors.clone(), freeze=False)
        self.conv = nn.Conv2d(2, filters, (3, VECTOR_DIM))
        self.head = nn.Linear(filters, 5)

    def embed(self, ids):
        return torch.stack([self.static(ids), self.tuned(ids)], dim=1)

    def classify(self, vectors):
        maps = F.relu(self.conv(vectors)).squeeze(3)
        return self.head(maps.max(dim=2)[0])


def perturbation(loss, vectors, epsilon=0.5):
    (grad,) = torch.autograd.grad(loss, vectors, retain_graph=True)
    return epsilon * grad / (grad.norm() + 1e-8)


def train_step(model, optimizer, ids, target):
    vectors = model.embed(ids)
    clean = F.cross_entropy(model.classify(vectors), target)
    delta = perturbation(clean, vectors)
    adversarial = F.cross_entropy(model.classify(vectors + delta), target)
    optimizer.zero_grad()
    (clean + adversarial).backward()
    optimizer.step()
    return clean.item()


def robust_accuracy(model, ids, target):
    vectors = model.embed(ids)
    delta = perturbation(F.cross_entropy(model.classify(vectors), target), vectors)
    return (model.classify(vectors + delta).argmax(1) == target).float().mean().item()


model = TwoChannelCNN(glove)
optimizer = torch.optim.Adam(model.parameters())
targets = stars - 1
for ids, target in zip(reviews.split(6), targets.split(6), strict=True):
    print(train_step(model, optimizer, ids, target))
print(robust_accuracy(model, reviews, targets))
