import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(1234)
np.random.seed(1234)


def grad(y, x):
    return torch.autograd.grad(y, x, torch.ones_like(y), create_graph=True)[0]


class PhysicsInformedNN:
    def __init__(self, X_f, x0, u0, n_modes=6):
        self.x_f = torch.tensor(X_f[:, 0:1], dtype=torch.float32, requires_grad=True)
        self.t_f = torch.tensor(X_f[:, 1:2], dtype=torch.float32, requires_grad=True)
        self.x0 = torch.tensor(x0, dtype=torch.float32).reshape(-1, 1)
        self.u0 = torch.tensor(u0, dtype=torch.float32).reshape(-1, 1)
        self.B = torch.randn(2, n_modes)
        self.log_eps = nn.Parameter(torch.tensor(-6.0))
        self.dnn = nn.Sequential(
            nn.Linear(2 * n_modes, 20), nn.Tanh(), nn.Linear(20, 20), nn.Tanh(), nn.Linear(20, 1)
        )
        self.params = [self.log_eps, *self.dnn.parameters()]

    def net_u(self, x, t):
        z = torch.cat([x, t], dim=1) @ self.B
        return self.dnn(torch.cat([z.sin(), z.cos()], dim=1))

    def net_f(self, x, t):
        u = self.net_u(x, t)
        u_t = grad(u, t)
        u_xx = grad(grad(u, x), x)
        return u_t - self.log_eps.exp() * u_xx + 5 * u**3 - 5 * u

    def loss_func(self):
        loss_ic = (self.net_u(self.x0, torch.zeros_like(self.x0)) - self.u0).pow(2).mean()
        loss_f = self.net_f(self.x_f, self.t_f).pow(2).mean()
        return 100 * loss_ic + loss_f

    def train(self, n_iter):
        adam = torch.optim.Adam(self.params, lr=1e-3)
        for _ in range(n_iter):
            adam.zero_grad()
            self.loss_func().backward()
            adam.step()
        lbfgs = torch.optim.LBFGS(self.params, max_iter=3)

        def closure():
            lbfgs.zero_grad()
            loss = self.loss_func()
            loss.backward()
            return loss

        lbfgs.step(closure)

    def predict(self, X):
        x = torch.tensor(X[:, 0:1], dtype=torch.float32, requires_grad=True)
        t = torch.tensor(X[:, 1:2], dtype=torch.float32, requires_grad=True)
        return self.net_u(x, t).detach().numpy(), self.net_f(x, t).detach().numpy()


x_init = np.linspace(-1, 1, 25)
X_train = np.random.uniform([-1, 0], [1, 1], (64, 2))
model = PhysicsInformedNN(X_train, x_init, x_init**2 * np.cos(np.pi * x_init))
model.train(4)
X_star = np.random.uniform([-1, 0], [1, 1], (40, 2))
u_pred, f_pred = model.predict(X_star)
print("mean residual", np.abs(f_pred).mean())
