import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(12)
cfg = {"codes": 32, "dim": 6, "width": 20}
sprites = torch.rand(12, 3, 16, 16)


class VQVAE(nn.Module):
    def __init__(self, codes, dim):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(3, 10, 4, 2, 1), nn.ReLU(), nn.Conv2d(10, dim, 2, 2))
        self.codebook = nn.Embedding(codes, dim)
        self.decoder = nn.Sequential(nn.Conv2d(dim, 48, 3, padding=1), nn.PixelShuffle(4))
        nn.init.normal_(self.codebook.weight, std=0.05)

    def encode(self, x):
        z = self.encoder(x).permute(0, 2, 3, 1)
        w = self.codebook.weight
        dist = w.pow(2).sum(1) - 2 * torch.matmul(z.flatten(0, 2), w.t())
        return z, dist.argmin(1).view(z.shape[:3])

    def forward(self, x):
        z, idx = self.encode(x)
        q = self.codebook(idx)
        vq_loss = F.mse_loss(q, z.detach()) + 0.25 * F.mse_loss(z, q.detach())
        q = z + (q - z).detach()
        return self.decoder(q.permute(0, 3, 1, 2)), vq_loss


class Prior(nn.Module):
    def __init__(self, codes, width):
        super().__init__()
        self.sos = codes
        self.tok_emb = nn.Embedding(codes + 1, width)
        self.pos_emb = nn.Embedding(16, width)
        self.rnn = nn.GRU(width, width, batch_first=True)
        self.head = nn.Linear(width, codes)

    def forward(self, idx):
        idx = F.pad(idx[:, :-1], (1, 0), value=self.sos)
        h = self.tok_emb(idx) + self.pos_emb(torch.arange(idx.size(1)))
        return self.head(self.rnn(h)[0])


vae, prior = VQVAE(cfg["codes"], cfg["dim"]), Prior(cfg["codes"], cfg["width"])
opt = torch.optim.Adam([*vae.parameters(), *prior.parameters()])
for x in sprites.split(4):
    recon, vq_loss = vae(x)
    opt.zero_grad()
    (F.mse_loss(recon, x) + vq_loss).backward()
    opt.step()

with torch.no_grad():
    tokens = vae.encode(sprites)[1].flatten(1)
for seq in tokens.split(4):
    nll = F.cross_entropy(prior(seq).transpose(1, 2), seq)
    opt.zero_grad()
    nll.backward()
    opt.step()
