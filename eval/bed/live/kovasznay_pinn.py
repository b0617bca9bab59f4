import math

import torch
import torch.nn as nn

torch.manual_seed(6)
RE = 20.0
LAM = RE / 2 - math.sqrt(RE**2 / 4 + 4 * math.pi**2)


def grad(out, inp):
    return torch.autograd.grad(out, inp, torch.ones_like(out), create_graph=True)[0]


class PINN:
    def __init__(self, layers):
        blocks = []
        for i in range(len(layers) - 1):
            blocks += [nn.Linear(layers[i], layers[i + 1]), nn.Tanh()]
        self.net = nn.Sequential(*blocks[:-1])
        self.x = (torch.rand(50, 1) * 1.5 - 0.5).requires_grad_()
        self.y = torch.rand(50, 1, requires_grad=True)
        self.xb = torch.full((12, 1), -0.5)
        self.yb = torch.linspace(0, 1, 12).view(-1, 1)
        self.ub = 1 - torch.exp(LAM * self.xb) * torch.cos(2 * math.pi * self.yb)

    def fields(self, x, y):
        return self.net(torch.cat([x, y], dim=1)).split(1, dim=1)

    def residual(self, x, y):
        u, v, p = self.fields(x, y)
        u_x, u_y = grad(u, x), grad(u, y)
        momentum = u * u_x + v * u_y + grad(p, x) - (grad(u_x, x) + grad(u_y, y)) / RE
        return momentum.pow(2).mean() + (u_x + grad(v, y)).pow(2).mean()

    def closure(self):
        self.optimizer.zero_grad()
        boundary = (self.fields(self.xb, self.yb)[0] - self.ub).pow(2).mean()
        loss = self.residual(self.x, self.y) + 10 * boundary
        loss.backward()
        return loss

    def fit(self, steps):
        self.optimizer = torch.optim.LBFGS(self.net.parameters(), lr=0.1, max_iter=4)
        for _ in range(steps):
            self.optimizer.step(self.closure)

    def validate(self):
        self.net.eval()
        x, y = (torch.rand(30, 1, requires_grad=True) for _ in range(2))
        return self.residual(x, y).item()


model = PINN([2, 20, 20, 3])
model.fit(3)
print("residual", model.validate())
