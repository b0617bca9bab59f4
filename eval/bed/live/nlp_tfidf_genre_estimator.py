import random

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

random.seed(13)
torch.manual_seed(13)


class Tfidf:
    def fit(self, docs):
        self.terms = sorted({w for d in docs for w in d.split()})
        self.idf = (len(docs) / (self.count(docs) > 0).sum(0)).log() + 1
        return self

    def count(self, docs):
        return torch.tensor([[d.split().count(t) for t in self.terms] for d in docs]).float()

    def transform(self, docs):
        return nn.functional.normalize(self.count(docs) * self.idf)


class GenreClassifier:
    def __init__(self, hidden=12, decay=1e-4):
        self.hidden, self.decay = hidden, decay

    def fit(self, X, y, epochs=3):
        self.classes_, codes = torch.unique(y, return_inverse=True)
        self.net = nn.Sequential(
            nn.Linear(X.shape[1], self.hidden),
            nn.ReLU(),
            nn.Linear(self.hidden, len(self.classes_)),
        )
        optimizer = torch.optim.Adam(self.net.parameters(), lr=0.01)
        loader = DataLoader(TensorDataset(X, codes), batch_size=8, shuffle=True)
        for _ in range(epochs):
            for xb, yb in loader:
                l1 = sum(p.abs().sum() for p in self.net.parameters())
                loss = nn.functional.cross_entropy(self.net(xb), yb) + self.decay * l1
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
        return self

    def predict(self, X):
        with torch.no_grad():
            return self.classes_[self.net(X).argmax(1)]

    def top_terms(self, row, k=3):
        row = row.clone().requires_grad_()
        self.net.requires_grad_(False)
        scores = self.net(row)
        grads = [torch.autograd.grad(s, row, retain_graph=True)[0] for s in scores]
        return torch.stack(grads).topk(k).indices


blurbs = [" ".join(f"w{random.randrange(70)}" for _ in range(9)) for _ in range(30)]
genres = torch.tensor([1, 2, 5] * 10)
tfidf = Tfidf().fit(blurbs[:24])
X_train = tfidf.transform(blurbs[:24])
X_test = tfidf.transform(blurbs[24:])
clf = GenreClassifier().fit(X_train, genres[:24])
print(clf.predict(X_test), clf.top_terms(X_test[0]))
