# %% Identify the viscosity in u_t + u u_x = nu u_xx
import math

import torch
import torch.nn as nn

torch.manual_seed(1234)
layers = [2, 20, 20, 1]


class PINN(nn.Module):
    def __init__(self, layers):
        super().__init__()
        self.linears = nn.ModuleList(
            [nn.Linear(layers[i], layers[i + 1]) for i in range(len(layers) - 1)]
        )
        self.log_nu = nn.Parameter(torch.tensor(-4.0))

    def forward(self, x, t):
        a = torch.cat([x, t], dim=1)
        for linear in self.linears[:-1]:
            a = torch.tanh(linear(a))
        return self.linears[-1](a)


def d(y, x):
    return torch.autograd.grad(y, x, torch.ones_like(y), create_graph=True)[0]


def residual(x, t):
    u = model(x, t)
    u_t = d(u, t)
    u_x = d(u, x)
    u_xx = d(u_x, x)
    return u_t + u * u_x - model.log_nu.exp() * u_xx


# %% points
x_f = (2 * torch.rand(100, 1) - 1).requires_grad_()
t_f = torch.rand(100, 1).requires_grad_()
x_0 = torch.linspace(-1, 1, 25).unsqueeze(1)
u_0 = -torch.sin(math.pi * x_0)

# %% training
model = PINN(layers)
lbfgs = torch.optim.LBFGS(model.parameters(), max_iter=3)
adam = torch.optim.Adam(model.parameters(), lr=1e-3)


def total_loss():
    loss_ic = (model(x_0, torch.zeros_like(x_0)) - u_0).pow(2).mean()
    loss_pde = residual(x_f, t_f).pow(2).mean()
    return loss_ic + loss_pde


for _epoch in range(4):
    adam.zero_grad()
    loss = total_loss()
    loss.backward()
    adam.step()


def closure():
    lbfgs.zero_grad()
    value = total_loss()
    value.backward()
    return value


lbfgs.step(closure)

# %% evaluation
x_test = torch.linspace(-1, 1, 30).view(-1, 1).requires_grad_()
t_test = torch.full((30, 1), 0.5, requires_grad=True)
error = residual(x_test, t_test).abs().mean()
profiles = torch.stack([model(x_test, t_test * k) for k in (0, 1, 2)])
print(f"nu {model.log_nu.exp().item():.4f}, residual {error.item():.3e}", profiles.shape)
