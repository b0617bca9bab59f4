from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(17)


@dataclass
class Config:
    channels: int = 3
    width: int = 16
    timesteps: int = 10
    num_classes: int = 4
    p_uncond: float = 0.3


class UNet(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        w = cfg.width
        self.time_emb = nn.Embedding(cfg.timesteps, 12)
        self.label_emb = nn.Embedding(cfg.num_classes + 1, 12)
        self.emb_proj = nn.Linear(12, w)
        self.inc = nn.Conv2d(cfg.channels, w, 3, padding=1)
        self.down = nn.Conv2d(w, 2 * w, 4, 2, 1)
        self.up = nn.ConvTranspose2d(2 * w, w, 4, 2, 1)
        self.outc = nn.Conv2d(2 * w, cfg.channels, 3, padding=1)

    def forward(self, x, t, y):
        emb = self.emb_proj(self.time_emb(t) + self.label_emb(y))
        skip = F.silu(self.inc(x) + emb[:, :, None, None])
        h = F.silu(self.up(F.silu(self.down(skip))))
        return self.outc(torch.cat([h, skip], dim=1))


cfg = Config()
betas = torch.linspace(1e-4, 0.2, cfg.timesteps)
alpha_bar = torch.cumprod(1 - betas, dim=0)
pictures = [torch.rand(3, 8 + 2 * (i % 3), 12) for i in range(18)]
pictures = [F.interpolate(p[None], size=(8, 8))[0] for p in pictures]
dataset = [(2 * p - 1, i % cfg.num_classes) for i, p in enumerate(pictures)]
model = UNet(cfg)
opt = torch.optim.AdamW(model.parameters(), lr=2e-4)

for x0, y in DataLoader(dataset, batch_size=6, shuffle=True):
    t = torch.randint(0, cfg.timesteps, (len(x0),))
    y = y.masked_fill(torch.rand(len(y)) < cfg.p_uncond, cfg.num_classes)
    noise, a = torch.randn_like(x0), alpha_bar[t].view(-1, 1, 1, 1)
    loss = F.mse_loss(model(a.sqrt() * x0 + (1 - a).sqrt() * noise, t, y), noise)
    opt.zero_grad()
    loss.backward()
    opt.step()


@torch.no_grad()
def sample(labels, scale=2.0):
    x = torch.randn(len(labels), cfg.channels, 8, 8)
    for i in reversed(range(cfg.timesteps)):
        t = torch.full((len(labels),), i)
        eps = model(x, t, labels)
        eps = torch.lerp(model(x, t, torch.full_like(labels, cfg.num_classes)), eps, scale)
        x = (x - betas[i] / (1 - alpha_bar[i]).sqrt() * eps) / (1 - betas[i]).sqrt()
        if i > 0:
            x = x + betas[i].sqrt() * torch.randn_like(x)
    return x


print(sample(torch.arange(cfg.num_classes)).shape)
