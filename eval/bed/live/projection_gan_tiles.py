import torch
from torch import autograd, nn

torch.manual_seed(14)
latent_dim, n_classes, channels, batch_size = 10, 4, 1, 6
tiles = torch.rand(16, 1, 8, 8) * 2 - 1
glaze_codes = torch.tensor([10, 20, 30, 40]).repeat(4)
glazes = glaze_codes.unique(return_inverse=True)[1]


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_classes, 5)
        self.fc = nn.Linear(latent_dim + 5, 8 * 4 * 4)
        self.conv = nn.Sequential(nn.Upsample(scale_factor=2), nn.Conv2d(8, channels, 3, 1, 1))

    def forward(self, z, y):
        h = self.fc(torch.cat([z, self.label_emb(y)], 1))
        return self.conv(h.view(-1, 8, 4, 4)).tanh()


class Critic(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Sequential(nn.Conv2d(channels, 6, 4, 2, 1), nn.LeakyReLU(0.2), nn.Flatten())
        self.score = nn.Linear(96, 1)
        self.aux = nn.Linear(96, n_classes)
        self.proj = nn.Embedding(n_classes, 96)

    def forward(self, x, y):
        h = self.conv(x)
        return self.score(h).squeeze(1) + (self.proj(y) * h).sum(1), self.aux(h)


def gradient_penalty(real, fake, y):
    alpha = torch.rand(len(real), 1, 1, 1)
    mixed = (alpha * real + (1 - alpha) * fake).requires_grad_(True)
    (grads,) = autograd.grad(D(mixed, y)[0].sum(), mixed, create_graph=True)
    return (grads.flatten(1).norm(dim=1) - 1).pow(2).mean()


G, D = Generator(), Critic()
opt_G = torch.optim.Adam(G.parameters(), lr=1e-4, betas=(0.0, 0.9))
opt_D = torch.optim.Adam(D.parameters(), lr=1e-4, betas=(0.0, 0.9))
aux_loss = nn.CrossEntropyLoss()

for real, y in zip(tiles.split(batch_size), glazes.split(batch_size), strict=True):
    fake = G(torch.randn(len(real), latent_dim), y).detach()
    for _ in range(2):
        real_score, real_class = D(real, y)
        d_loss = D(fake, y)[0].mean() - real_score.mean() + aux_loss(real_class, y)
        opt_D.zero_grad()
        d_loss.backward()
        (10 * gradient_penalty(real, fake, y)).backward()
        opt_D.step()

    gen_labels = torch.randint(0, n_classes, (batch_size,))
    score, predicted = D(G(torch.randn(batch_size, latent_dim), gen_labels), gen_labels)
    g_loss = -score.mean() + aux_loss(predicted, gen_labels)
    opt_G.zero_grad()
    g_loss.backward()
    opt_G.step()

with torch.no_grad():
    sheet = G(torch.randn(8, latent_dim), torch.arange(8) % n_classes)
