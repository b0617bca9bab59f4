import argparse

import torch
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--n_classes", type=int, default=26)
parser.add_argument("--latent_dim", type=int, default=32)
parser.add_argument("--embed_dim", type=int, default=8)
parser.add_argument("--batch_size", type=int, default=26)
opt = parser.parse_args([])
torch.manual_seed(5)

images = torch.rand(52, 1, 14, 14) * 2 - 1
letters = torch.arange(52) % 26 + 1
dataset = torch.utils.data.TensorDataset(images, letters - 1)
dataloader = torch.utils.data.DataLoader(dataset, batch_size=opt.batch_size, shuffle=True)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(opt.n_classes, opt.embed_dim)
        self.model = nn.Sequential(
            nn.Linear(opt.latent_dim + opt.embed_dim, 64),
            nn.LeakyReLU(0.2),
            nn.Linear(64, 14 * 14),
            nn.Tanh(),
        )

    def forward(self, noise, labels):
        gen_input = torch.cat((self.label_emb(labels), noise), -1)
        return self.model(gen_input).view(-1, 1, 14, 14)


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_map = nn.Embedding(opt.n_classes, 14 * 14)
        self.conv = nn.Conv2d(2, 8, 4, 2, 1)
        self.out = nn.Linear(8 * 7 * 7, 1)

    def forward(self, img, labels):
        plane = self.label_map(labels).view(-1, 1, 14, 14)
        return self.out(self.conv(torch.cat((img, plane), 1)).relu().flatten(1))


generator, discriminator = Generator(), Discriminator()
bce = nn.BCEWithLogitsLoss()
optimizer_G = torch.optim.Adam(generator.parameters(), lr=0.0002)
optimizer_D = torch.optim.Adam(discriminator.parameters(), lr=0.0002)

for imgs, labels in dataloader:
    n = imgs.shape[0]
    valid, fake = torch.ones(n, 1), torch.zeros(n, 1)
    optimizer_G.zero_grad()
    gen_labels = torch.randint(0, opt.n_classes, (n,))
    gen_imgs = generator(torch.randn(n, opt.latent_dim), gen_labels)
    g_loss = bce(discriminator(gen_imgs, gen_labels), valid)
    g_loss.backward()
    optimizer_G.step()

    optimizer_D.zero_grad()
    real_loss = bce(discriminator(imgs, labels), valid)
    fake_loss = bce(discriminator(gen_imgs.detach(), gen_labels), fake)
    d_loss = (real_loss + fake_loss) / 2
    d_loss.backward()
    optimizer_D.step()

with torch.no_grad():
    grid_labels = torch.arange(64) % opt.n_classes
    print(generator(torch.randn(64, opt.latent_dim), grid_labels).shape)
