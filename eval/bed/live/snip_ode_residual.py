import torch
import torch.nn as nn

torch.manual_seed(19)
net = nn.Sequential(nn.Linear(1, 16), nn.Tanh(), nn.Linear(16, 1))
optimizer = torch.optim.Adam(net.parameters(), lr=1e-2)
t = torch.linspace(0, 2, 25).reshape(-1, 1).requires_grad_()


def derivative(y, x):
    return torch.autograd.grad(y, x, torch.ones_like(y), create_graph=True)[0]


def residual():
    u = net(t)
    return derivative(u, t) + u - torch.sin(t)


for _ in range(3):
    optimizer.zero_grad()
    loss = residual().pow(2).mean() + (net(torch.zeros(1, 1)) - 1).pow(2).mean()
    loss.backward()
    optimizer.step()

print(residual().abs().max().item())
