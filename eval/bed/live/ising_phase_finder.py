"""Ordered or disordered? A classifier of 2D Ising snapshots and its response to the spins."""

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

rs = np.random.RandomState(5)
torch.manual_seed(5)
L, Tc = 12, 2.269


def snapshot(T, size):
    m = (1 - np.sinh(2 / T) ** -4) ** 0.125 if Tc > T else 0.0
    return np.where(rs.rand(size, size) < (1 + m) / 2, 1, -1)


temps = np.linspace(1.5, 3.2, 32)
configs = [torch.tensor(snapshot(T, L)) for T in temps]
spins = torch.stack(configs)
phase = torch.tensor(temps > Tc).long()


class PhaseNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.site = nn.Embedding(2, 4)
        self.conv = nn.Conv2d(4, 6, 3, padding=1, padding_mode="circular")
        self.fc = nn.Linear(6 * (L // 2) ** 2, 2)

    def field(self, s):
        return self.site((s + 1) // 2).permute(0, 3, 1, 2)

    def readout(self, phi):
        h = F.avg_pool2d(torch.tanh(self.conv(phi)), 2)
        return self.fc(h.view(h.size(0), -1))

    def forward(self, s):
        return self.readout(self.field(s))


net = PhaseNet()
opt = torch.optim.Adam(net.parameters(), lr=5e-3)
for _sweep in range(3):
    for batch in torch.randperm(len(temps)).split(8):
        s = torch.cat([spins[batch], -spins[batch]])
        target = phase[batch].repeat(2)
        loss = F.cross_entropy(net(s), target)
        opt.zero_grad()
        loss.backward()
        opt.step()

critical = torch.tensor(np.array([snapshot(Tc, L) for _ in range(4)]))
phi = net.field(critical)
P = net.readout(phi).softmax(1)
for k in range(2):
    (chi,) = torch.autograd.grad(P[:, k].sum(), phi, retain_graph=True)
    print(k, chi.abs().mean().item())
