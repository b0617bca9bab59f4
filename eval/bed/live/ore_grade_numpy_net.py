# Two-layer net for rock type from assay data. Was pure NumPy; autograd replaces backprop().
import numpy as np
import torch
import torch.nn.functional as F

np.random.seed(0)
torch.manual_seed(0)

m, n_x, n_h = 60, 7, 12
assays = np.random.lognormal(size=(m, n_x))
rock_code = np.random.choice([10, 20, 30, 40], m)
hole_number = np.random.choice([101, 102, 105, 110, 111], m)

rocks, y = np.unique(rock_code, return_inverse=True)
holes, hole = np.unique(hole_number, return_inverse=True)
n_y = len(rocks)

X = torch.tensor(np.log(assays), dtype=torch.float32)
X = (X - X.mean(0)) / X.std(0)
y = torch.tensor(y)
hole = torch.tensor(hole)


def initialize_parameters():
    params = {
        "W1": torch.randn(n_x, n_h) * 0.1,
        "b1": torch.zeros(n_h),
        "W2": torch.randn(n_h, n_y) * 0.1,
        "offset": torch.zeros(len(holes), n_h),
    }
    for p in params.values():
        p.requires_grad_()
    return params


def forward_propagation(X, hole, params):
    Z1 = X @ params["W1"] + params["b1"] + F.embedding(hole, params["offset"])
    A1 = torch.tanh(Z1)
    return A1 @ params["W2"]


def update_parameters(params, learning_rate):
    with torch.no_grad():
        for k in params:
            params[k] -= learning_rate * params[k].grad
            params[k].grad.zero_()


params = initialize_parameters()
for i in range(20):
    idx = np.random.choice(m, 16, replace=False)
    Z2 = forward_propagation(X[idx], hole[idx], params)
    l2 = 1e-3 * (params["W1"] ** 2).sum()
    cost = F.cross_entropy(Z2, y[idx]) + l2
    cost.backward()
    update_parameters(params, 0.1)
    if i % 10 == 0:
        print(f"Cost after iteration {i}: {cost.item():f}")

scores = forward_propagation(X, hole, params).detach()
per_hole = [scores[hole == h].mean(0) for h in range(len(holes))]
print(rocks[torch.stack(per_hole).argmax(1).numpy()])
