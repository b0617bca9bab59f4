import torch
import torch.nn as nn

torch.manual_seed(27)
CONTRASTS = ["t1ce", "t2", "flair"]
t1 = torch.rand(8, 1, 16, 16)
wanted = torch.arange(8) % len(CONTRASTS)
acquired = torch.rand(8, 1, 16, 16)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.code = nn.Embedding(len(CONTRASTS), 4)
        self.net = nn.Sequential(
            nn.Conv2d(1 + 4, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 1, 3, padding=1)
        )

    def forward(self, source, contrast):
        code = self.code(contrast)[:, :, None, None].expand(-1, -1, *source.shape[2:])
        return self.net(torch.cat([source, code], 1)).sigmoid()


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.net = nn.Sequential(nn.Conv2d(2, 6, 4, 2, 1), nn.LeakyReLU(0.2), nn.Flatten())
        self.real = nn.Linear(6 * 8 * 8, 1)
        self.kind = nn.Linear(6 * 8 * 8, len(CONTRASTS))

    def forward(self, source, image):
        h = self.net(torch.cat([source, image], 1))
        return self.real(h), self.kind(h)


G, D = Generator(), Discriminator()
opt_g = torch.optim.Adam(G.parameters(), 2e-4)
opt_d = torch.optim.Adam(D.parameters(), 2e-4)
bce, ce = nn.BCEWithLogitsLoss(), nn.CrossEntropyLoss()

for source, real, contrast in zip(t1.split(4), acquired.split(4), wanted.split(4), strict=True):
    fake = G(source, contrast)

    D.requires_grad_(True)
    real_score, real_kind = D(source, real)
    fake_score, _ = D(source, fake.detach())
    d_loss = bce(real_score, torch.ones_like(real_score)) + ce(real_kind, contrast)
    d_loss = d_loss + bce(fake_score, torch.zeros_like(fake_score))
    opt_d.zero_grad()
    d_loss.backward()
    opt_d.step()

    D.requires_grad_(False)
    score, kind = D(source, fake)
    g_loss = bce(score, torch.ones_like(score)) + ce(kind, contrast)
    g_loss = g_loss + 100 * (fake - real).abs().mean()
    opt_g.zero_grad()
    g_loss.backward()
    opt_g.step()
    print(d_loss.item(), g_loss.item())
