import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(13)
T, NUM_CLASSES = 20, 5
alpha_bar = torch.cumprod(1 - torch.linspace(1e-4, 0.2, T), 0)
photos, scenes = torch.rand(12, 3, 12, 12), torch.arange(12) % 5


class Denoiser(nn.Module):
    def __init__(self, in_channels=4, base=16, emb_dim=24):
        super().__init__()
        self.time_embed = nn.Embedding(T, emb_dim)
        self.class_embed = nn.Embedding(NUM_CLASSES + 1, emb_dim)
        self.emb_proj = nn.Linear(emb_dim, base)
        self.conv_in = nn.Conv2d(in_channels, base, 3, padding=1)
        self.conv_out = nn.Conv2d(base, 3, 3, padding=1)

    def forward(self, x, gray, t, y):
        emb = self.emb_proj(self.time_embed(t) + self.class_embed(y))
        h = self.conv_in(torch.cat([x, gray], dim=1)) + emb[:, :, None, None]
        return self.conv_out(F.silu(h))


def p_losses(net, x0, y):
    t = torch.randint(0, T, (len(x0),))
    a = alpha_bar[t].view(-1, 1, 1, 1)
    noise = torch.randn_like(x0)
    y = torch.where(torch.rand(len(y)) < 0.3, NUM_CLASSES, y)
    pred = net(a.sqrt() * x0 + (1 - a).sqrt() * noise, x0.mean(1, keepdim=True), t, y)
    return F.mse_loss(pred, noise)


def sample(net, gray, y):
    x = torch.randn(len(gray), 3, 12, 12)
    for i in range(T - 1, -1, -4):
        with torch.no_grad():
            x = x - 0.1 * net(x, gray, torch.full((len(x),), i), y)
        with torch.enable_grad():
            x_in = x.detach().requires_grad_(True)
            fit = F.cross_entropy(classifier(x_in), y)
            x = x - torch.autograd.grad(fit, x_in)[0]
    return x


classifier = nn.Sequential(nn.Conv2d(3, 4, 3), nn.Flatten(), nn.Linear(400, NUM_CLASSES))
classifier.requires_grad_(False)
model = Denoiser()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for _epoch in range(2):
    for x0, y in zip(photos.split(4), scenes.split(4), strict=True):
        loss = p_losses(model, x0, y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    preview = sample(model, photos[:5].mean(1, keepdim=True), scenes[:5])
