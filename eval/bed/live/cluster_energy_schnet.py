import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(8)
FORMULAS = [[8, 1, 1], [6, 1, 1, 1, 1], [7, 1, 1, 1], [16, 1, 1], [6, 8, 8], [17, 1]]
frames = [
    (torch.tensor(z), torch.randn(len(z), 3), torch.randn(()), torch.randn(len(z), 3))
    for z in FORMULAS
]


def collate(items):
    z, pos, energy, forces = zip(*items, strict=True)
    z, pos = pad_sequence(z, batch_first=True), pad_sequence(pos, batch_first=True)
    return z, pos, torch.stack(energy), pad_sequence(forces, batch_first=True)


class SchNet(nn.Module):
    def __init__(self, max_z, n_rbf=10, width=16):
        super().__init__()
        self.embedding = nn.Embedding(max_z + 1, width, padding_idx=0)
        self.register_buffer("centers", torch.arange(n_rbf) * 0.5)
        self.filter = nn.Sequential(nn.Linear(n_rbf, width), nn.SiLU())
        self.readout = nn.Sequential(nn.Linear(width, 8), nn.SiLU(), nn.Linear(8, 1))

    def forward(self, z, pos):
        real = (z > 0).unsqueeze(-1)
        dist = ((pos[:, :, None] - pos[:, None]).pow(2).sum(-1) + 1e-8).sqrt()
        rbf = torch.exp(-((dist[..., None] - self.centers) ** 2))
        h = self.embedding(z)
        h = h + (self.filter(rbf) * h[:, None]).sum(2)
        return (self.readout(h) * real).sum((1, 2))


def run_epoch(loader, optimizer=None):
    total = 0.0
    for z, pos, energy, forces in loader:
        pos.requires_grad_(True)
        e_hat = model(z, pos)
        f_hat = -torch.autograd.grad(e_hat.sum(), pos, create_graph=True)[0]
        loss = F.mse_loss(e_hat, energy) + 10 * F.mse_loss(f_hat, forces)
        if optimizer is not None:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        total += loss.item()
    return total / len(loader)


model = SchNet(max_z=17)
adam = torch.optim.Adam(model.parameters(), lr=1e-3)
train_loader = DataLoader(frames[:4], batch_size=2, collate_fn=collate)
val_loader = DataLoader(frames[4:], batch_size=2, collate_fn=collate)
for epoch in range(2):
    train_loss = run_epoch(train_loader, adam)
    val_loss = run_epoch(val_loader)
    print(epoch, train_loss, val_loss)
