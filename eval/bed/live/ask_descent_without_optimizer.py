import torch

torch.manual_seed(8)
inputs = torch.randn(15, 3)
targets = inputs @ torch.randn(3, 2) + 0.5

w = torch.randn(2, 3, requires_grad=True)
b = torch.zeros(2, requires_grad=True)
lr = 0.05


def model(x):
    return x @ w.t() + b


def mse(t1, t2):
    diff = t1 - t2
    return torch.sum(diff * diff) / diff.numel()


for i in range(20):
    preds = model(inputs)
    loss = mse(preds, targets)
    loss.backward()
    with torch.no_grad():
        w -= lr * w.grad
        b -= lr * b.grad
        w.grad.zero_()
        b.grad.zero_()
    if i % 5 == 0:
        print(i, loss.item())
