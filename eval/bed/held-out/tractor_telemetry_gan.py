import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(33)
seq_len, n_signals, z_dim, n_jobs = 24, 4, 10, 3
trips = [(torch.randn(30 + 2 * k, n_signals).cumsum(0) / 5, k % n_jobs) for k in range(20)]
samples = [(trip[:seq_len].t(), job) for trip, job in trips]
dataloader = DataLoader(samples, batch_size=8, shuffle=True)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.job_emb = nn.Embedding(n_jobs, 5)
        self.fc = nn.Linear(z_dim + 5, 16 * seq_len)
        self.conv = nn.Conv1d(16, n_signals, 3, padding=1)

    def forward(self, z, job):
        h = self.fc(torch.cat([z, self.job_emb(job)], 1)).relu()
        return self.conv(h.view(-1, 16, seq_len))


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv1d(n_signals, 12, 4, stride=2, padding=1), nn.LeakyReLU(0.2), nn.Flatten()
        )
        self.adv = nn.Linear(12 * seq_len // 2, 1)
        self.aux = nn.Linear(12 * seq_len // 2, n_jobs)

    def forward(self, x):
        h = self.body(x)
        return self.adv(h), self.aux(h)


G, D = Generator(), Discriminator()
opt_g = torch.optim.Adam(G.parameters(), lr=2e-4)
opt_d = torch.optim.Adam(D.parameters(), lr=2e-4)
bce, ce = nn.BCEWithLogitsLoss(), nn.CrossEntropyLoss()

for epoch in range(2):
    for real, jobs in dataloader:
        n = real.size(0)
        gen_jobs = torch.randint(0, n_jobs, (n,))
        fake = G(torch.randn(n, z_dim), gen_jobs)

        opt_d.zero_grad()
        real_adv, real_aux = D(real)
        fake_adv, _ = D(fake.detach())
        d_loss = bce(real_adv, torch.ones_like(real_adv)) + ce(real_aux, jobs)
        d_loss = d_loss + bce(fake_adv, torch.zeros_like(fake_adv))
        d_loss.backward()
        opt_d.step()

        opt_g.zero_grad()
        adv, aux = D(fake)
        g_loss = bce(adv, torch.ones_like(adv)) + ce(aux, gen_jobs)
        g_loss.backward()
        opt_g.step()
    print(f"[{epoch}] D {d_loss.item():.3f} G {g_loss.item():.3f}")
