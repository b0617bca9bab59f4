import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(12)
CODES, DIM = 16, 6
images = torch.rand(12, 1, 12, 12)


class VQVAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(1, 8, 4, 2, 1), nn.ReLU(), nn.Conv2d(8, DIM, 2, 2))
        self.codebook = nn.Embedding(CODES, DIM)
        nn.init.uniform_(self.codebook.weight, -1 / CODES, 1 / CODES)
        self.decoder = nn.Sequential(nn.Conv2d(DIM, 16, 3, padding=1), nn.PixelShuffle(4))

    def nearest(self, z):
        return torch.cdist(z.flatten(0, 2), self.codebook.weight).argmin(1).view(z.shape[:3])

    def forward(self, x):
        z = self.encoder(x).permute(0, 2, 3, 1)
        ids = self.nearest(z)
        q = self.codebook(ids)
        vq_loss = F.mse_loss(q, z.detach()) + 0.25 * F.mse_loss(z, q.detach())
        q = z + (q - z).detach()
        return self.decoder(q.permute(0, 3, 1, 2)), vq_loss, ids


class Prior(nn.Module):
    def __init__(self):
        super().__init__()
        self.tokens = nn.Embedding(CODES + 1, 10)
        self.lstm = nn.LSTM(10, 20, batch_first=True)
        self.to_logits = nn.Linear(20, CODES)

    def forward(self, ids):
        return self.to_logits(self.lstm(self.tokens(ids))[0])


vae = VQVAE()
opt = torch.optim.Adam(vae.parameters(), 2e-3)
for x in images.split(4):
    recon, vq_loss, _ = vae(x)
    opt.zero_grad()
    (F.mse_loss(recon, x) + vq_loss).backward()
    opt.step()

vae.eval()
with torch.no_grad():
    codes = vae(images)[2].flatten(1)

prior = Prior()
opt = torch.optim.Adam(prior.parameters(), 1e-3)
for seq in codes.split(4):
    seq = F.pad(seq, (1, 0), value=CODES)
    logits = prior(seq[:, :-1])
    nll = F.cross_entropy(logits.reshape(-1, logits.size(-1)), seq[:, 1:].reshape(-1))
    opt.zero_grad()
    nll.backward()
    opt.step()

drawn = torch.full((2, 1), CODES)
for _ in range(9):
    drawn = torch.cat([drawn, torch.multinomial(prior(drawn)[:, -1].softmax(-1), 1)], 1)
latent = vae.codebook(drawn[:, 1:].reshape(2, 3, 3))
print(vae.decoder(latent.permute(0, 3, 1, 2)).shape)
