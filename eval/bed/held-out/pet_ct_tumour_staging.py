import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(2)
rng = np.random.RandomState(2)
N = 10
ct = rng.randn(N, 8, 8, 8).astype(np.float32)
pet = rng.rand(N, 8, 8, 8).astype(np.float32)
clinical = rng.randn(N, 5).astype(np.float32)
centre = np.array([11, 14, 11, 27, 14, 27, 11, 14, 27, 11])
smoking = np.array([0, 1, 2, -1, 0, 2, 1, -1, 0, 1])
t_stage = np.array([1, 2, 3, 4, 2, 1, 4, 3, 2, 3])
relapse = np.array([0, 0, 1, 1, 0, 0, 1, 0, 1, 1])


def build_dataset():
    scans = np.stack([ct, pet], axis=1)
    centre_codes = np.unique(centre, return_inverse=True)[1]
    columns = [scans, clinical, centre_codes, smoking + 1, t_stage - 1, relapse]
    return TensorDataset(*map(torch.as_tensor, columns))


class FusionNet(nn.Module):
    def __init__(self, n_clinical):
        super().__init__()
        self.imaging = nn.Sequential(nn.Conv3d(2, 6, 3), nn.ReLU(), nn.MaxPool3d(3))
        self.centre_emb = nn.Embedding(len(set(centre)), 2)
        self.smoking_emb = nn.Embedding(4, 2)
        self.tabular = nn.Sequential(nn.Linear(n_clinical + 4, 8), nn.ReLU())
        self.fuse = nn.Sequential(nn.Linear(48 + 8, 16), nn.ReLU())
        self.stage = nn.Linear(16, 4)
        self.relapse = nn.Linear(16, 2)

    def forward(self, scans, numbers, site, smoker):
        seen = self.imaging(scans).flatten(1)
        table = torch.cat([numbers, self.centre_emb(site), self.smoking_emb(smoker)], 1)
        joint = self.fuse(torch.cat([seen, self.tabular(table)], 1))
        return self.stage(joint), self.relapse(joint)


class StagingModel:
    def __init__(self, lr=1e-3):
        self.net = FusionNet(n_clinical=5)
        self.loss_fn = nn.CrossEntropyLoss()
        self.opt = torch.optim.Adam(self.net.parameters(), lr=lr)

    def penalty(self):
        return 1e-4 * sum(p.pow(2).sum() for p in self.net.parameters())

    def fit(self, dataset, epochs=2):
        history = []
        for _ in range(epochs):
            for *inputs, y_stage, y_relapse in DataLoader(dataset, batch_size=5):
                stage_out, relapse_out = self.net(*inputs)
                loss = self.loss_fn(stage_out, y_stage) + self.loss_fn(relapse_out, y_relapse)
                loss = loss + self.penalty()
                self.opt.zero_grad()
                loss.backward()
                self.opt.step()
                history.append(loss.item())
        return history


print(StagingModel().fit(build_dataset()))
