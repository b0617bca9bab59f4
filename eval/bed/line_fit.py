import numpy as np
import torch

torch.manual_seed(3)
np.random.seed(3)

area = np.random.randint(40, 200, size=120)
price = 2.5 * area + 30 + np.random.randn(120) * 10
x = torch.tensor(area, dtype=torch.float32).reshape(-1, 1) / 100
t = torch.tensor(price, dtype=torch.float32).reshape(-1, 1) / 100

w = torch.randn(1, 1, requires_grad=True)
b = torch.tensor([0.0], requires_grad=True)
lr = 0.05


def rmse(pred, actual):
    return torch.sqrt(((pred - actual) ** 2).mean())


for _ in range(20):
    error = rmse(x @ w + b, t)
    error.backward()
    with torch.no_grad():
        w -= lr * w.grad
        b -= lr * b.grad
    w.grad.zero_()
    b.grad.zero_()
print("by hand:", w.item(), b.item())


class Regressor(torch.nn.Module):
    def __init__(self, sizes):
        super().__init__()
        layers = [torch.nn.Linear(sizes[i], sizes[i + 1]) for i in range(len(sizes) - 1)]
        self.layers = torch.nn.ModuleList(layers)

    def forward(self, h):
        for layer in self.layers[:-1]:
            h = torch.tanh(layer(h))
        return self.layers[-1](h)


reg = Regressor([1, 16, 1])
mse = torch.nn.MSELoss()
sgd = torch.optim.SGD(reg.parameters(), lr=lr)
losses = []
for _ in range(20):
    cost = mse(reg(x), t)
    sgd.zero_grad()
    cost.backward()
    sgd.step()
    losses.append(cost.item())

print("mean loss:", np.mean(losses))
new_area = torch.tensor([[1.0], [2.0]])
print("prices:", reg(new_area).tolist())
