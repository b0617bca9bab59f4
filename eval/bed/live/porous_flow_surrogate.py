import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(7)
rng = np.random.default_rng(7)
N = 16


def simulate(n):
    perm = rng.lognormal(size=(n, n)).astype("float32")
    pressure = np.cumsum(1 / perm, axis=1) / n
    rock_type = np.digitize(perm, [0.5, 1.0, 2.0])
    return torch.tensor(perm)[None], torch.tensor(pressure)[None], torch.tensor(rock_type)


def with_grid(field):
    axis = torch.linspace(0, 1, field.shape[-1])
    grid = torch.stack(torch.meshgrid(axis, axis, indexing="ij"))
    return torch.cat([field, grid.expand(len(field), -1, -1, -1)], dim=1)


class Surrogate(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.lift = nn.Conv2d(3, width, 1)
        self.down = nn.Conv2d(width, width, 3, stride=2, padding=1)
        self.merge = nn.Conv2d(2 * width, width, 3, padding=1)
        self.pressure = nn.Conv2d(width, 1, 1)
        self.facies = nn.Conv2d(width, 4, 1)

    def forward(self, field):
        fine = F.gelu(self.lift(with_grid(field)))
        coarse = F.interpolate(F.gelu(self.down(fine)), scale_factor=2)
        h = F.gelu(self.merge(torch.cat([fine, coarse], 1)))
        return self.pressure(h), self.facies(h)


runs = [simulate(N) for _ in range(8)] + [simulate(2 * N) for _ in range(4)]
runs = [tuple(a[..., :: a.shape[-1] // N, :: a.shape[-1] // N] for a in run) for run in runs]
model = Surrogate()
opt = torch.optim.Adam(model.parameters(), 1e-3)
for perm, pressure, rock in DataLoader(runs, batch_size=4, shuffle=True):
    p_hat, rock_hat = model(perm)
    loss = F.mse_loss(p_hat, pressure) + 0.1 * F.cross_entropy(rock_hat, rock)
    opt.zero_grad()
    loss.backward()
    opt.step()

# History matching: recover a permeability field from observed pressures.
model.requires_grad_(False)
observed = runs[0][1][None]
log_k = torch.zeros(1, 1, N, N, requires_grad=True)
inverse_opt = torch.optim.Adam([log_k], 0.05)
for _ in range(4):
    k = log_k.exp()
    misfit = F.mse_loss(model(k)[0], observed)
    inverse_opt.zero_grad()
    misfit.backward()
    inverse_opt.step()
