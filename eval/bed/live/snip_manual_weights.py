import torch

torch.manual_seed(13)
inputs = torch.rand(15, 3)
targets = torch.rand(15, 2)

w = torch.randn(2, 3, requires_grad=True)
b = torch.zeros(2, requires_grad=True)


def model(x):
    return x @ w.t() + b


for _ in range(10):
    preds = model(inputs)
    loss = ((preds - targets) ** 2).mean()
    loss.backward()
    with torch.no_grad():
        w -= 0.1 * w.grad
        b -= 0.1 * b.grad
        w.grad.zero_()
        b.grad.zero_()

print(loss.item())
