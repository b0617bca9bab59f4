import numpy as np
import torch
from torch import nn

torch.manual_seed(8)
rng = np.random.default_rng(8)
CELLS, LENGTH = 6, 40


def resample(step):
    x = torch.tensor(step, dtype=torch.float32).T[None]
    return nn.functional.interpolate(x, size=LENGTH, mode="linear")[0]


class SurfaceClassifier:
    def __init__(self, latent=16, epochs=3):
        self.latent, self.epochs = latent, epochs
        self.encoder = nn.Sequential(nn.Conv1d(CELLS, latent, 5, padding=2), nn.GELU())
        self.decoder = nn.Conv1d(latent, CELLS, 5, padding=2)

    def pretrain(self, X):
        opt = torch.optim.Adam([*self.encoder.parameters(), *self.decoder.parameters()])
        for _ in range(self.epochs):
            opt.zero_grad()
            noisy = X + 0.1 * torch.randn_like(X)
            nn.functional.mse_loss(self.decoder(self.encoder(noisy)), X).backward()
            opt.step()
        return self

    def transform(self, X):
        return self.encoder(X).mean(dim=2)

    def fit(self, X, y):
        self.classes_, y = np.unique(y, return_inverse=True)
        y = torch.as_tensor(y)
        self.head = nn.Linear(self.latent, len(self.classes_))
        features = self.transform(X).detach()
        opt = torch.optim.Adam(self.head.parameters(), lr=0.05)
        for _ in range(self.epochs):
            opt.zero_grad()
            loss = nn.functional.cross_entropy(self.head(features), y)
            loss.backward()
            opt.step()
        return self

    def cell_importance(self, X):
        X = X.clone().requires_grad_()
        score = self.head(self.transform(X)).max(dim=1).values.sum()
        return torch.autograd.grad(score, X)[0].abs().mean(dim=(0, 2))


steps = [rng.random((rng.integers(30, 55), CELLS)) for _ in range(30)]
surface = np.array([1, 2, 4, 7, 9] * 6)
X = torch.stack([resample(step) for step in steps])
X_train, X_test, y_train, y_test = X[:24], X[24:], surface[:24], surface[24:]

clf = SurfaceClassifier().pretrain(X_train).fit(X_train, y_train)
print(clf.cell_importance(X_test))
