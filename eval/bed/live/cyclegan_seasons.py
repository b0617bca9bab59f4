import itertools

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(2)
rng = np.random.default_rng(2)
summer = [rng.random((h, w, 3)) for h, w in [(16, 16), (16, 20), (18, 16), (16, 16)]]
winter = [rng.random((16, 16, c)) for c in (3, 3, 4, 3)]


class Unpaired(Dataset):
    def __len__(self):
        return len(summer)

    def load(self, array):
        array = array[:, :, :3]
        array = array[:16, :16]
        return torch.from_numpy(array).float().permute(2, 0, 1)

    def __getitem__(self, i):
        return {"A": self.load(summer[i]), "B": self.load(winter[i])}


def generator(width=8):
    return nn.Sequential(
        nn.Conv2d(3, width, 3, padding=1),
        nn.ReLU(),
        nn.Conv2d(width, width * 2, 4, 2, 1),
        nn.ReLU(),
        nn.ConvTranspose2d(width * 2, width, 4, 2, 1),
        nn.Conv2d(width, 3, 3, padding=1),
        nn.Tanh(),
    )


def set_requires_grad(nets, flag):
    for net in nets:
        for p in net.parameters():
            p.requires_grad = flag


G_AB, G_BA = generator(), generator()
D_A, D_B = (nn.Sequential(nn.Conv2d(3, 8, 4, 2), nn.LeakyReLU(), nn.Conv2d(8, 1, 3)) for _ in "AB")
opt_G = torch.optim.Adam(itertools.chain(G_AB.parameters(), G_BA.parameters()), 2e-4)
opt_D = torch.optim.Adam(itertools.chain(D_A.parameters(), D_B.parameters()), 2e-4)
l1 = nn.L1Loss()

for batch in DataLoader(Unpaired(), batch_size=2):
    real_A, real_B = batch["A"], batch["B"]
    set_requires_grad([D_A, D_B], False)
    fake_B, fake_A = G_AB(real_A), G_BA(real_B)
    loss_G = (D_B(fake_B) - 1).pow(2).mean() + (D_A(fake_A) - 1).pow(2).mean()
    loss_G = loss_G + 10 * (l1(G_BA(fake_B), real_A) + l1(G_AB(fake_A), real_B))
    opt_G.zero_grad()
    loss_G.backward()
    opt_G.step()

    set_requires_grad([D_A, D_B], True)
    opt_D.zero_grad()
    for D, real, fake in [(D_A, real_A, fake_A), (D_B, real_B, fake_B)]:
        loss_D = (D(real) - 1).pow(2).mean() + D(fake.detach()).pow(2).mean()
        loss_D.backward()
    opt_D.step()

with torch.no_grad():
    preview = G_AB(Unpaired()[0]["A"].unsqueeze(0))
