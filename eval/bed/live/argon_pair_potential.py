"""Fit a pair potential for noble gas clusters to energies and forces, then run a short MD."""

import torch
from torch import nn

torch.manual_seed(8)
N_RBF, Z_MAX = 10, 18
centres = torch.linspace(0.8, 3.0, N_RBF)


def cluster(n):
    lattice = torch.cartesian_prod(*[torch.arange(2.0)] * 3)[:n] * 1.15
    pos = (lattice + 0.03 * torch.randn(n, 3)).requires_grad_()
    r = torch.pdist(pos)
    energy = (4 * (r**-12 - r**-6)).sum()
    (gradient,) = torch.autograd.grad(energy, pos)
    Z = torch.tensor([18, 10, 2])[torch.arange(n) % 3]
    return Z, pos.detach(), energy.detach(), -gradient


class Potential(nn.Module):
    def __init__(self):
        super().__init__()
        self.element = nn.Embedding(Z_MAX + 1, 6)
        self.mlp = nn.Sequential(nn.Linear(N_RBF + 6, 20), nn.SiLU(), nn.Linear(20, 1))

    def forward(self, Z, pos):
        i, j = torch.triu_indices(len(Z), len(Z), 1)
        r = (pos[i] - pos[j]).norm(dim=1, keepdim=True)
        rbf = torch.exp(-8 * (r - centres) ** 2)
        species = self.element(Z)
        return self.mlp(torch.cat([rbf, species[i] + species[j]], 1)).sum()


def energy_and_forces(model, Z, pos):
    pos = pos.detach().requires_grad_(True)
    E = model(Z, pos)
    (dE,) = torch.autograd.grad(E, pos, create_graph=True)
    return E, -dE


frames = [cluster(n) for n in (4, 6, 5, 8, 7, 6)]
force_scale = torch.cat([f[3] for f in frames]).std()
model = Potential()
optimizer = torch.optim.Adam(model.parameters(), 1e-2)
for _epoch in range(2):
    for Z, pos, E_ref, F_ref in frames:
        E, F = energy_and_forces(model, Z, pos)
        loss = (E - E_ref) ** 2 + (((F - F_ref) / force_scale) ** 2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def run_md(Z, x, steps, dt=0.005):
    v = torch.zeros_like(x)
    for _ in range(steps):
        _, force = energy_and_forces(model, Z, x)
        v = v + dt * force.detach()
        x = x + dt * v
    return x


print(run_md(frames[0][0], frames[0][1], steps=5))
