import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(11)
nz, nc, n_styles, batch_size = 20, 1, 6, 8
tiles = torch.rand(20, 1, 8, 8) * 2 - 1
styles = torch.arange(20) % 6
loader = DataLoader(TensorDataset(tiles, styles), batch_size=batch_size, shuffle=True)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_styles, 10)
        self.project = nn.Linear(nz + 10, 16 * 4 * 4)
        self.up = nn.Sequential(nn.Upsample(scale_factor=2), nn.Conv2d(16, nc, 3, padding=1))

    def forward(self, z, y):
        h = F.relu(self.project(torch.cat([z, self.label_emb(y)], 1)))
        return self.up(h.view(-1, 16, 4, 4)).tanh()


class Critic(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(nc, 12, 4, 2, 1)
        self.score = nn.Linear(192, 1)
        self.aux = nn.Linear(192, n_styles)

    def forward(self, img):
        h = F.leaky_relu(self.conv(img), 0.2).flatten(1)
        return self.score(h), self.aux(h)


def gradient_penalty(real, fake):
    eps = torch.rand(len(real), 1, 1, 1)
    mixed = (eps * real + (1 - eps) * fake).requires_grad_(True)
    (grads,) = torch.autograd.grad(D(mixed)[0].sum(), mixed, create_graph=True)
    return ((grads.flatten(1).norm(dim=1) - 1) ** 2).mean()


G, D = Generator(), Critic()
opt_g = torch.optim.Adam(G.parameters(), 1e-4, betas=(0.0, 0.9))
opt_d = torch.optim.Adam(D.parameters(), 1e-4, betas=(0.0, 0.9))
for real, y in loader:
    fake = G(torch.randn(len(real), nz), y)
    for _ in range(2):
        detached = fake.detach()
        real_score, real_logits = D(real)
        loss_d = D(detached)[0].mean() - real_score.mean() + F.cross_entropy(real_logits, y)
        opt_d.zero_grad()
        (loss_d + 10 * gradient_penalty(real, detached)).backward()
        opt_d.step()
    fake_score, fake_logits = D(fake)
    loss_g = F.cross_entropy(fake_logits, y) - fake_score.mean()
    opt_g.zero_grad()
    loss_g.backward()
    opt_g.step()

with torch.no_grad():
    sheet = G(torch.randn(12, nz), torch.arange(12) % n_styles)
