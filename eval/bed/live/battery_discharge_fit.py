import torch
from torch import nn

torch.manual_seed(12)
t = torch.linspace(0, 4, 50)
voltage = 1.2 * torch.exp(-0.7 * t) + 3.0 + 0.01 * torch.randn(50)

# closed form: v = a * exp(-k t) + c
a = torch.tensor(1.0, requires_grad=True)
log_k = torch.tensor(0.0, requires_grad=True)
c = torch.tensor(2.5, requires_grad=True)
lr = 0.05

for _ in range(20):
    k = log_k.exp()
    v_hat = a * torch.exp(-k * t) + c
    mse = ((v_hat - voltage) ** 2).mean()
    mse.backward()
    with torch.no_grad():
        a -= lr * a.grad
        log_k -= lr * log_k.grad
        c -= lr * c.grad
    a.grad = log_k.grad = c.grad = None
print(a.item(), log_k.exp().item(), c.item())

# network that has to obey dv/dt = -k (v - c)
rate, floor = log_k.exp().detach(), c.detach()
net = nn.Sequential(nn.Linear(1, 16), nn.Tanh(), nn.Linear(16, 1))
optimizer = torch.optim.Adam(net.parameters(), lr=1e-2)
t_col = torch.linspace(0, 6, 30).view(-1, 1).requires_grad_()


def residual(points):
    v = net(points)
    dv = torch.autograd.grad(v, points, torch.ones_like(v), create_graph=True)[0]
    return dv + rate * (v - floor)


for it in range(10):
    optimizer.zero_grad()
    data_loss = nn.functional.mse_loss(net(t.unsqueeze(1)), voltage.unsqueeze(1))
    ode_loss = residual(t_col).pow(2).mean()
    loss = data_loss + ode_loss
    loss.backward()
    optimizer.step()
    if it % 5 == 0:
        print(it, loss.item())
