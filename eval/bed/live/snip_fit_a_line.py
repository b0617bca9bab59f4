import torch

torch.manual_seed(2)
x = torch.linspace(0, 5, 50)
y = 3 * x + 2 + torch.randn(50)
x = x.unsqueeze(1)

model = torch.nn.Linear(1, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)


def rmse(pred, true):
    return torch.sqrt(torch.mean((pred - true) ** 2))


for epoch in range(3):
    total_loss = 0
    for i in range(0, 50, 10):
        optimizer.zero_grad()
        loss = rmse(model(x[i : i + 10]).squeeze(), y[i : i + 10])
        loss.backward()
        optimizer.step()
        total_loss += loss.item()
    print(epoch, total_loss)

print(model(torch.tensor([[6.0], [7.0], [8.0]])))
