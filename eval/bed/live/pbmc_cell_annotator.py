# %% counts and metadata
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

rng = np.random.default_rng(9)
torch.manual_seed(9)
n_cells, n_genes, n_top = 72, 90, 30
counts = rng.poisson(rng.gamma(2, 1, n_genes), (n_cells, n_genes))
obs = {"donor": np.arange(n_cells) % 3, "cluster": np.arange(n_cells) // 12}

# %% QC: cluster 2 is doublets
keep = obs["cluster"] != 2
counts = counts[keep]
donor = torch.tensor(obs["donor"][keep])
cell_types, codes = np.unique(obs["cluster"][keep], return_inverse=True)
labels = torch.tensor(codes)
hvg = np.argsort(counts.var(0))[-n_top:]


def normalise(c):
    return torch.tensor(np.log1p(c / c.sum(1, keepdims=True) * 1e3), dtype=torch.float32)


X = normalise(counts)[:, hvg]

# %% autoencoder with a donor covariate
encoder = nn.Sequential(nn.Linear(n_top, 24), nn.ReLU(), nn.Linear(24, 8))
donor_effect = nn.Embedding(len(donor.unique()), 4)
decoder = nn.Linear(8 + 4, n_top)
opt = torch.optim.Adam(nn.ModuleList([encoder, donor_effect, decoder]).parameters())
for _ in range(5):
    recon = decoder(torch.cat([encoder(X), donor_effect(donor)], 1))
    opt.zero_grad()
    F.mse_loss(recon, X).backward()
    opt.step()

# %% label transfer
latent = encoder(X).detach()
train = rng.permutation(len(latent))[:45]
clf = nn.Linear(8, len(cell_types))
opt = torch.optim.Adam(clf.parameters(), lr=0.05)
for _ in range(10):
    loss = F.cross_entropy(clf(latent[train]), labels[train])
    opt.zero_grad()
    loss.backward()
    opt.step()

# %% query sample
query = normalise(rng.poisson(2, (20, n_genes)))[:, hvg]
query_donor = torch.zeros(20, dtype=torch.long)
with torch.no_grad():
    z = encoder(query)
    denoised = decoder(torch.cat([z, donor_effect(query_donor)], 1))
    print(cell_types[clf(z).argmax(1).numpy()], denoised.mean())
centroids = torch.stack([latent[labels == k].mean(0) for k in labels.unique()])
print(torch.cdist(centroids, centroids))
