import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(2)
n_classes = 6
latent_dim = 20
embed_dim = 4
img_size = 12

pips = torch.arange(24) % 6 + 1
pictures = torch.rand(24, 1, img_size, img_size) * 2 - 1
loader = DataLoader(TensorDataset(pictures, pips - 1), batch_size=8, shuffle=True)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_classes, embed_dim)
        self.model = nn.Sequential(
            nn.Linear(latent_dim + embed_dim, 48),
            nn.LeakyReLU(0.2),
            nn.Linear(48, img_size**2),
            nn.Tanh(),
        )

    def forward(self, noise, labels):
        x = torch.cat([noise, self.label_emb(labels)], 1)
        return self.model(x).view(-1, 1, img_size, img_size)


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_classes, img_size**2)
        self.conv = nn.Sequential(nn.Conv2d(2, 8, 4, 2, 1), nn.LeakyReLU(0.2), nn.Flatten())
        self.out = nn.Sequential(nn.Linear(8 * 6 * 6, 1), nn.Sigmoid())

    def forward(self, img, labels):
        plane = self.label_emb(labels).view(-1, 1, img_size, img_size)
        return self.out(self.conv(torch.cat([img, plane], 1)))


G, D = Generator(), Discriminator()
opt_G = torch.optim.Adam(G.parameters(), lr=2e-4)
opt_D = torch.optim.Adam(D.parameters(), lr=2e-4)
bce = nn.BCELoss()

for epoch in range(2):
    for real, labels in loader:
        n = real.size(0)
        valid, fake = torch.ones(n, 1), torch.zeros(n, 1)
        gen_labels = torch.randint(0, n_classes, (n,))
        gen_imgs = G(torch.randn(n, latent_dim), gen_labels)

        opt_G.zero_grad()
        g_loss = bce(D(gen_imgs, gen_labels), valid)
        g_loss.backward()
        opt_G.step()

        opt_D.zero_grad()
        real_loss = bce(D(real, labels), valid)
        fake_loss = bce(D(gen_imgs.detach(), gen_labels), fake)
        d_loss = (real_loss + fake_loss) / 2
        d_loss.backward()
        opt_D.step()
    print(epoch, d_loss.item(), g_loss.item())

with torch.no_grad():
    grid = G(torch.randn(6, latent_dim), torch.arange(6))
print(grid.shape)
