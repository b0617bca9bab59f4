"""Jet flavour from the constituents and the calorimeter image, with a mass adversary."""

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

rng = np.random.default_rng(13)
torch.manual_seed(13)
MAX_PART = 10
PDG = [-211, -11, 11, 22, 130, 211]
FLAVOUR = {0: 0, 4: 1, 5: 2}


def make_jet(flavour):
    n = rng.integers(4, 15)
    p4, pdg = rng.normal(size=(n, 4)).astype("f4"), rng.choice(PDG, n)
    pid = np.searchsorted(PDG, pdg) + 1
    pad = max(MAX_PART - n, 0)
    return {
        "p4": np.pad(p4[:MAX_PART], ((0, pad), (0, 0))),
        "pid": np.pad(pid[:MAX_PART], (0, pad)),
        "calo": rng.exponential(size=(9, 9)).astype("f4"),
        "mass": np.float32(rng.normal()),
        "label": FLAVOUR[flavour],
    }


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.pid = nn.Embedding(len(PDG) + 1, 3, padding_idx=0)
        self.phi = nn.Sequential(nn.Linear(7, 16), nn.ReLU())
        self.calo = nn.Sequential(nn.Conv2d(1, 2, 3, stride=2), nn.ReLU(), nn.Flatten())
        self.rho = nn.Linear(16 + 32, 3)

    def forward(self, jet):
        h = self.phi(torch.cat([jet["p4"], self.pid(jet["pid"])], -1))
        h = (h * (jet["pid"] != 0).unsqueeze(-1)).sum(1)
        image = self.calo(jet["calo"].unsqueeze(1))
        return self.rho(torch.cat([h, image], 1))


jets = [make_jet(f) for f in [0, 4, 5] * 8]
tagger, adversary = Tagger(), nn.Linear(3, 1)
opt_t = torch.optim.Adam(tagger.parameters())
opt_a = torch.optim.Adam(adversary.parameters())
xent, mse = nn.CrossEntropyLoss(), nn.MSELoss()

for batch in DataLoader(jets, batch_size=8):
    scores = tagger(batch)
    loss_a = mse(adversary(scores.detach())[:, 0], batch["mass"])
    opt_a.zero_grad()
    loss_a.backward()
    opt_a.step()

    loss_t = xent(scores, batch["label"]) - 0.5 * mse(adversary(scores)[:, 0], batch["mass"])
    opt_t.zero_grad()
    loss_t.backward()
    opt_t.step()
    print(loss_t.item(), loss_a.item())
