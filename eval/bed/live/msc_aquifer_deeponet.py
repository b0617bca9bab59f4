"""Physics-informed DeepONet: recharge at the gauges -> hydraulic head along the transect."""

import itertools

import torch
from torch import nn

torch.manual_seed(10)
m, P, n_fields = 14, 9, 6
recharge = torch.rand(n_fields, m)
wells = [torch.rand(P, 2) for _ in range(n_fields)]
heads = [torch.sin(3 * xt[:, :1]) for xt in wells]


def mlp(sizes):
    layers = []
    for a, b in itertools.pairwise(sizes):
        layers += [nn.Linear(a, b), nn.Tanh()]
    return nn.Sequential(*layers[:-1])


class PI_DeepONet(nn.Module):
    def __init__(self, branch_layers, trunk_layers):
        super().__init__()
        self.branch, self.trunk = mlp(branch_layers), mlp(trunk_layers)
        self.log_K = nn.Parameter(torch.tensor(0.0))

    def forward(self, u, y):
        return (self.branch(u)[:, None] * self.trunk(y)).sum(-1, keepdim=True)

    def residual(self, u, y):
        y = y.clone().requires_grad_(True)
        h = self(u, y)
        dh = torch.autograd.grad(h.sum(), y, create_graph=True)[0]
        h_xx = torch.autograd.grad(dh[..., 0].sum(), y, create_graph=True)[0][..., 0]
        return dh[..., 1] - self.log_K.exp() * h_xx - u.mean(1, keepdim=True)

    def fit(self, u, y, s, n_iter):
        optimizer = torch.optim.Adam(self.parameters(), lr=1e-3)
        collocation = torch.rand(len(u), 20, 2)
        for _ in range(n_iter):
            optimizer.zero_grad()
            loss_data = (self(u, y) - s).pow(2).mean()
            loss_res = self.residual(u, collocation).pow(2).mean()
            loss = loss_data + 0.1 * loss_res
            loss.backward()
            optimizer.step()


y_train, s_train = torch.stack(wells), torch.stack(heads)
model = PI_DeepONet([m, 16, 16], [2, 16, 16])
model.fit(recharge, y_train, s_train, n_iter=3)

model.eval()
y_test = torch.rand(n_fields, 11, 2)
print("mean residual:", model.residual(recharge, y_test).abs().mean().item())
