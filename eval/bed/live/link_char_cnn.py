"""Character-level CNN that sorts link paths into sections of a site."""

import random
import string

import torch
import torch.nn.functional as F
from torch import nn

ALPHABET = string.ascii_lowercase + string.digits + "/-_."
SECTIONS = ["blog", "shop", "help"]


class LinkClassifier:
    def __init__(self, n_classes, length=32, batch_size=10):
        self.length, self.batch_size = length, batch_size
        self.features = nn.Sequential(
            nn.Conv1d(len(ALPHABET), 16, kernel_size=5),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(16, 24, kernel_size=3),
            nn.ReLU(),
            nn.MaxPool1d(2),
        )
        self.head = nn.Sequential(nn.Linear(144, 20), nn.ReLU(), nn.Linear(20, n_classes))
        self.params = [*self.features.parameters(), *self.head.parameters()]

    def quantize(self, link):
        ids = torch.tensor([ALPHABET.index(c) for c in link[: self.length]])
        onehot = F.one_hot(ids, len(ALPHABET)).float()
        return F.pad(onehot, (0, 0, 0, self.length - len(ids)))

    def logits(self, links):
        x = torch.stack([self.quantize(link) for link in links])
        x = self.features(x.transpose(1, 2))
        return self.head(x.view(x.size(0), -1))

    @torch.no_grad()
    def predict_proba(self, links):
        return self.logits(links).softmax(1)

    def fit(self, links, labels, epochs=2):
        optimizer = torch.optim.SGD(self.params, lr=0.05, momentum=0.9)
        y = torch.tensor(labels)
        for _ in range(epochs):
            for start in range(0, len(links), self.batch_size):
                stop = start + self.batch_size
                penalty = sum(p.pow(2).sum() for p in self.params)
                scores = self.logits(links[start:stop])
                loss = F.cross_entropy(scores, y[start:stop]) + 1e-4 * penalty
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
        return self


if __name__ == "__main__":
    random.seed(5)
    torch.manual_seed(5)
    labels = [random.randrange(len(SECTIONS)) for _ in range(36)]
    links = [
        f"/{SECTIONS[k]}/" + "".join(random.choices(ALPHABET, k=random.randint(6, 30)))
        for k in labels
    ]
    clf = LinkClassifier(len(SECTIONS)).fit(links, labels)
    print(clf.predict_proba(["/shop/red-kettle", "/help/returns"]))
