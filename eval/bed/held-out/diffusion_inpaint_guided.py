import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(4)
T, NUM_CLASSES, CHANNELS = 20, 3, 1
alpha_bar = torch.cumprod(1 - torch.linspace(1e-3, 0.2, T + 1), 0)
scans = [torch.rand(CHANNELS, side, side) for side in [12, 12, 16, 12, 14, 12, 12, 16]]
kinds = [0, 1, 2, 2, 1, 0, 2, 1]


def prepare(img):
    return F.interpolate(img[None], size=(12, 12), mode="bilinear")[0] * 2 - 1


class Denoiser(nn.Module):
    def __init__(self, dim=16):
        super().__init__()
        self.time_emb = nn.Embedding(T + 1, dim)
        self.class_emb = nn.Embedding(NUM_CLASSES + 1, dim)
        self.stem = nn.Conv2d(2 * CHANNELS + 1, dim, 3, padding=1)
        self.mid = nn.Conv2d(dim, dim, 3, padding=1)
        self.out = nn.Conv2d(2 * dim, CHANNELS, 3, padding=1)

    def forward(self, x, t, y, known, mask):
        skip = self.stem(torch.cat([x, known, mask], 1))
        emb = self.time_emb(t) + self.class_emb(y)
        h = F.silu(self.mid(skip + emb[:, :, None, None]))
        return self.out(torch.cat([h, skip], 1))


unet = Denoiser()
guide = nn.Sequential(nn.Conv2d(CHANNELS, 4, 3), nn.SiLU(), nn.Flatten())
guide.append(nn.Linear(4 * 10 * 10, NUM_CLASSES))
optim = torch.optim.AdamW([*unet.parameters(), *guide.parameters()], lr=2e-4)
dataset = [(prepare(s), k) for s, k in zip(scans, kinds)]  # noqa: B905

for _ in range(3):
    for x0, labels in DataLoader(dataset, batch_size=4):
        t = torch.randint(1, T + 1, (len(x0),))
        a, noise = alpha_bar[t].view(-1, 1, 1, 1), torch.randn_like(x0)
        xt = a.sqrt() * x0 + (1 - a).sqrt() * noise
        mask = (torch.rand_like(x0[:, :1]) > 0.4).float()
        cond = labels.masked_fill(torch.rand(len(x0)) < 0.25, NUM_CLASSES)
        loss = F.mse_loss(unet(xt, t, cond, x0 * mask, mask), noise)
        loss = loss + F.cross_entropy(guide(xt), labels)
        optim.zero_grad()
        loss.backward()
        optim.step()


def cond_fn(x, y):
    with torch.enable_grad():
        x_in = x.detach().requires_grad_(True)
        return torch.autograd.grad(-F.cross_entropy(guide(x_in), y, reduction="sum"), x_in)[0]


@torch.no_grad()
def inpaint(known, mask, y):
    x = torch.randn_like(known)
    for i in range(T, 0, -5):
        a, a_prev = alpha_bar[i], alpha_bar[i - 5]
        eps = unet(x, torch.full((len(x),), i), y, known, mask) - (1 - a).sqrt() * cond_fn(x, y)
        x = a_prev.sqrt() * (x - (1 - a).sqrt() * eps) / a.sqrt() + (1 - a_prev).sqrt() * eps
    return x


print(inpaint(x0 * mask, mask, torch.full((len(x0),), 2)).shape)
