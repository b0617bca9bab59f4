import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(6)


class CVAE(nn.Module):
    def __init__(self, num_labels, z_dim=5):
        super().__init__()
        self.z_dim = z_dim
        self.embed = nn.Embedding(num_labels, 6)
        self.enc = nn.Sequential(
            nn.Conv2d(1, 6, 3, 2, 1),
            nn.ReLU(),
            nn.Conv2d(6, 12, 3, 2, 1),
            nn.ReLU(),
            nn.Flatten(),
        )
        self.fc_mu = nn.Linear(12 * 4 * 4, z_dim)
        self.fc_logvar = nn.Linear(12 * 4 * 4, z_dim)
        self.dec = nn.Sequential(nn.Linear(z_dim + 6, 40), nn.ReLU(), nn.Linear(40, 256))

    def decode(self, z, label):
        out = self.dec(torch.cat([z, self.embed(label)], dim=1))
        return torch.sigmoid(out).view(-1, 1, 16, 16)

    def forward(self, x, label):
        h = self.enc(x)
        mu, logvar = self.fc_mu(h), self.fc_logvar(h)
        z = mu + torch.randn_like(mu) * torch.exp(0.5 * logvar)
        return self.decode(z, label), mu, logvar

    def fit(self, loader, epochs):
        opt = torch.optim.Adam(self.parameters(), lr=1e-3)
        self.kl = 0
        for _ in range(epochs):
            for x, label in loader:
                recon, mu, logvar = self(x, label)
                self.kl = -0.5 * torch.sum(1 + logvar - mu**2 - logvar.exp())
                loss = F.binary_cross_entropy(recon, x, reduction="sum") + self.kl
                opt.zero_grad()
                loss.backward()
                opt.step()
        return self

    @torch.no_grad()
    def sample(self, labels):
        return self.decode(torch.randn(len(labels), self.z_dim), labels)


days = [0, 4, 7, 11, 15, 18, 22, 26] * 2
frames = [torch.rand(3, 18 + i % 2, 20) for i in range(len(days))]
phases = sorted(set(days))


def prepare(frame):
    frame = frame.mean(0, keepdim=True)
    return frame[:, :16, :16]


dataset = [(prepare(frames[i]), phases.index(day)) for i, day in enumerate(days)]
vae = CVAE(num_labels=len(phases)).fit(DataLoader(dataset, batch_size=4), epochs=2)
print(vae.sample(torch.arange(len(phases))).shape)
