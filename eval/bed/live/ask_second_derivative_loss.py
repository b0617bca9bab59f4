import torch
import torch.nn as nn

torch.manual_seed(20)
net = nn.Sequential(nn.Linear(1, 20), nn.Tanh(), nn.Linear(20, 1))
optimizer = torch.optim.Adam(net.parameters(), lr=1e-2)
log_k = torch.zeros(1, requires_grad=True)
optimizer.add_param_group({"params": [log_k]})


def d(y, x):
    return torch.autograd.grad(y, x, torch.ones_like(y), create_graph=True)[0]


def residual(t, k):
    u = net(t)
    u_tt = d(d(u, t), t)
    return u_tt + k * u


t = torch.linspace(0, 3, 40).reshape(-1, 1).requires_grad_()
t0 = torch.zeros(1, 1)
for _ in range(10):
    k = log_k.exp()
    optimizer.zero_grad()
    loss = residual(t, k).pow(2).mean() + (net(t0) - 1).pow(2).mean()
    loss.backward()
    optimizer.step()

t_test = torch.rand(10, 1, requires_grad=True)
error = residual(t_test, log_k.exp())
print(error.abs().max().item())
