import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(0)
images = torch.rand(60, 1, 12, 12)
digits = torch.arange(60) % 6
TASKS = [(0, 1), (2, 3), (4, 5)]
ewc_lambda = 40


def task_loader(classes):
    keep = torch.isin(digits, torch.tensor(classes))
    dataset = TensorDataset(images[keep], digits[keep] - classes[0])
    return DataLoader(dataset, batch_size=8, shuffle=True)


class MultiHead(nn.Module):
    def __init__(self):
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(144, 50), nn.ReLU(), nn.Linear(50, 30), nn.ReLU())
        self.heads = nn.ModuleList(nn.Linear(30, 2) for _ in TASKS)
        self.task_bias = nn.Embedding(len(TASKS), 30)

    def forward(self, x, task):
        x = x.view(x.size(0), -1)
        h = self.trunk(x) + self.task_bias(torch.tensor(task))
        return self.heads[task](h)


def estimate_fisher(model, loader, task):
    model.eval()
    fisher = [torch.zeros_like(p) for p in model.trunk.parameters()]
    for data, target in loader:
        nll = F.cross_entropy(model(data, task), target, reduction="none")
        for item in nll:
            model.zero_grad()
            item.backward(retain_graph=True)
            for f, p in zip(fisher, model.trunk.parameters(), strict=True):
                f += p.grad**2 / len(loader.dataset)
    return fisher


model = MultiHead()
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
memory = []
for task_id, classes in enumerate(TASKS):
    loader = task_loader(classes)
    model.train()
    for x, y in loader:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(x, task_id), y)
        for fisher, anchors in memory:
            for f, old, p in zip(fisher, anchors, model.trunk.parameters(), strict=True):
                loss = loss + ewc_lambda * (f * (p - old) ** 2).sum()
        loss.backward()
        optimizer.step()
    anchors = [p.detach().clone() for p in model.trunk.parameters()]
    memory.append((estimate_fisher(model, loader, task_id), anchors))
    print("task", task_id, "loss", loss.item())
