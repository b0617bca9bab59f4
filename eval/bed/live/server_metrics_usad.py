import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(6)
rng = np.random.default_rng(6)
WINDOW, N_METRICS, LATENT = 10, 7, 6
normal = rng.random((125, N_METRICS), dtype=np.float32)
incident = rng.random((47, N_METRICS), dtype=np.float32)


def make_windows(series, stride=2):
    starts = range(0, len(series) - WINDOW + 1, stride)
    return torch.stack([torch.from_numpy(series[s : s + WINDOW]) for s in starts])


def mlp(n_in, n_out):
    return nn.Sequential(nn.Linear(n_in, 32), nn.ReLU(), nn.Linear(32, n_out), nn.Sigmoid())


class Usad(nn.Module):
    def __init__(self, w_size, z_size):
        super().__init__()
        self.encoder = mlp(w_size, z_size)
        self.decoder1 = mlp(z_size, w_size)
        self.decoder2 = mlp(z_size, w_size)

    def losses(self, batch, n):
        z = self.encoder(batch)
        w1, w2 = self.decoder1(z), self.decoder2(z)
        w3 = self.decoder2(self.encoder(w1))
        adversarial = (1 - 1 / n) * torch.mean((batch - w3) ** 2)
        loss1 = torch.mean((batch - w1) ** 2) / n + adversarial
        loss2 = torch.mean((batch - w2) ** 2) / n - adversarial
        return loss1, loss2

    @torch.no_grad()
    def score(self, batch):
        w1 = self.decoder1(self.encoder(batch))
        w2 = self.decoder2(self.encoder(w1))
        return ((batch - w1) ** 2 + (batch - w2) ** 2).mean(1) / 2


def training(model, loader, epochs):
    shared = list(model.encoder.parameters())
    opt1 = torch.optim.Adam(shared + list(model.decoder1.parameters()))
    opt2 = torch.optim.Adam(shared + list(model.decoder2.parameters()))
    for epoch in range(1, epochs + 1):
        for batch in loader:
            batch = batch.flatten(1)
            loss1, _ = model.losses(batch, epoch)
            opt1.zero_grad()
            loss1.backward()
            opt1.step()
            _, loss2 = model.losses(batch, epoch)
            opt2.zero_grad()
            loss2.backward()
            opt2.step()
        print(epoch, loss1.item(), loss2.item())


def testing(model, loader):
    return torch.cat([model.score(windows.flatten(1)) for windows in loader])


model = Usad(WINDOW * N_METRICS, LATENT)
training(model, DataLoader(make_windows(normal), batch_size=16), epochs=2)
scores = testing(model, DataLoader(make_windows(incident), batch_size=8))
print((scores > scores.quantile(0.9)).nonzero().flatten())
