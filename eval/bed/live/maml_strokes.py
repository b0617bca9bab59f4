import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(222)
N_WAY, K_SPT, K_QRY, SIZE = 4, 1, 3, 12
alphabet = torch.rand(30, SIZE, SIZE)


def sample_task():
    characters = torch.randperm(len(alphabet))[:N_WAY]

    def draw(k):
        x = alphabet[characters].repeat_interleave(k, dim=0)
        y = torch.arange(N_WAY).repeat_interleave(k)
        return (x + 0.1 * torch.randn_like(x)).unsqueeze(1), y

    return (*draw(K_SPT), *draw(K_QRY))


class Meta(nn.Module):
    def __init__(self, n_out, update_lr=0.1, update_steps=2):
        super().__init__()
        self.update_lr, self.update_steps = update_lr, update_steps
        shapes = [(8, 1, 3, 3), (16, 8, 3, 3), (n_out, 16 * 3 * 3), (n_out,)]
        self.vars = nn.ParameterList([nn.Parameter(0.1 * torch.randn(s)) for s in shapes])
        self.meta_optim = torch.optim.Adam(self.parameters(), lr=1e-3)

    def net(self, x, w):
        x = F.relu(F.conv2d(x, w[0], stride=2, padding=1))
        x = F.relu(F.conv2d(x, w[1], stride=2, padding=1))
        return F.linear(x.view(x.size(0), -1), w[2], w[3])

    def adapt(self, x, y):
        fast = list(self.vars)
        for _ in range(self.update_steps):
            loss = F.cross_entropy(self.net(x, fast), y)
            grads = torch.autograd.grad(loss, fast, create_graph=True)
            fast = [p - self.update_lr * g for p, g in zip(fast, grads, strict=True)]
        return fast

    def fit(self, steps, task_num=2):
        for _ in range(steps):
            losses = []
            for _ in range(task_num):
                x_spt, y_spt, x_qry, y_qry = sample_task()
                fast = self.adapt(x_spt, y_spt)
                losses.append(F.cross_entropy(self.net(x_qry, fast), y_qry))
            meta_loss = torch.stack(losses).mean()
            self.meta_optim.zero_grad()
            meta_loss.backward()
            self.meta_optim.step()

    def evaluate(self):
        xs, ys, xq, yq = sample_task()
        weights = self.adapt(xs, ys)
        return (self.net(xq, weights).argmax(1) == yq).float().mean().item()


maml = Meta(N_WAY)
maml.fit(steps=3)
print("accuracy", maml.evaluate())
