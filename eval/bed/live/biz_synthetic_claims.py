from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


@dataclass
class SynthConfig:
    n_columns: int = 9
    n_products: int = 4
    noise_dim: int = 6
    batch_size: int = 16


def mlp(n_in, n_out, hidden=20):
    return nn.Sequential(nn.Linear(n_in, hidden), nn.LeakyReLU(0.2), nn.Linear(hidden, n_out))


def bce(scores, value):
    return F.binary_cross_entropy_with_logits(scores, torch.full_like(scores, value))


class Generator(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.noise_dim = cfg.noise_dim
        self.product = nn.Embedding(cfg.n_products, 3)
        self.net = mlp(cfg.noise_dim + 3, cfg.n_columns)

    def forward(self, products):
        noise = torch.randn(len(products), self.noise_dim)
        return self.net(torch.cat([noise, self.product(products)], 1))


class Synthesizer:
    def __init__(self, cfg):
        self.cfg, self.gen = cfg, Generator(cfg)
        self.disc = mlp(cfg.n_columns, 1 + cfg.n_products)
        self.opt_g = torch.optim.Adam(self.gen.parameters(), lr=2e-4)
        self.opt_d = torch.optim.Adam(self.disc.parameters(), lr=2e-4)

    def penalty(self, real):
        real = real.clone().requires_grad_(True)
        (grad,) = torch.autograd.grad(self.disc(real)[:, 0].sum(), real, create_graph=True)
        return grad.pow(2).sum(1).mean()

    def train_step(self, real, products):
        wanted = torch.randint(0, self.cfg.n_products, (len(real),))
        fake = self.gen(wanted)
        on_real, on_fake = self.disc(real), self.disc(fake.detach())
        d_loss = bce(on_real[:, 0], 1.0) + bce(on_fake[:, 0], 0.0) + self.penalty(real)
        d_loss = d_loss + F.cross_entropy(on_real[:, 1:], products)
        self.opt_d.zero_grad()
        d_loss.backward()
        self.opt_d.step()

        judged = self.disc(fake)
        g_loss = bce(judged[:, 0], 1.0) + F.cross_entropy(judged[:, 1:], wanted)
        self.opt_g.zero_grad()
        g_loss.backward()
        self.opt_g.step()

    def fit(self, table, products):
        for batch in DataLoader(TensorDataset(table, products), self.cfg.batch_size):
            self.train_step(*batch)

    @torch.no_grad()
    def sample(self, product, n):
        return self.gen(torch.full((n,), product))


torch.manual_seed(9)
synth = Synthesizer(SynthConfig())
synth.fit(torch.randn(40, 9), torch.arange(40) % 4)
print(synth.sample(product=3, n=5).mean(0))
