# In[1]:
import numpy as np
import torch

np.random.seed(3)
torch.manual_seed(3)

# In[2]:
# age, mileage, engine size
inputs = np.random.rand(15, 3).astype("float32") * [12, 200, 3]
targets = 30 - inputs @ np.array([[1.1], [0.05], [-2.0]])
inputs = torch.from_numpy(inputs).float()
targets = torch.from_numpy(targets).float()
inputs = (inputs - inputs.mean(0)) / inputs.std(0)

# In[3]:
w = torch.randn(1, 3, requires_grad=True)
b = torch.randn(1, requires_grad=True)


def model(x):
    return x @ w.t() + b


def mse(t1, t2):
    diff = t1 - t2
    return torch.sum(diff * diff) / diff.numel()


# In[4]:
preds = model(inputs)
loss = mse(preds, targets)
loss.backward()
print(w.grad, b.grad)

# In[5]:
for _ in range(20):
    preds = model(inputs)
    loss = mse(preds, targets)
    loss.backward()
    with torch.no_grad():
        w -= w.grad * 0.05
        b -= b.grad * 0.05
        w.grad.zero_()
        b.grad.zero_()
print(loss)

# In[6]:
# The same with the built-in layers, on age alone
age = inputs[:, 0].reshape(-1, 1)
linear = torch.nn.Linear(1, 1)
opt = torch.optim.SGD(linear.parameters(), lr=0.05)
for _ in range(20):
    error = torch.nn.functional.mse_loss(linear(age), targets)
    error.backward()
    opt.step()
    opt.zero_grad()
print(error.item())
