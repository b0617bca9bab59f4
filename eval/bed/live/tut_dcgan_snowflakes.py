import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(999)
nc = 1
nz, ngf, ndf = 20, 8, 8
n_shapes = 12

flakes = torch.rand(24, 1, 16, 16) * 2 - 1
shapes = torch.arange(24) % 12
dataloader = DataLoader(TensorDataset(flakes, shapes), batch_size=8, shuffle=True)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_shapes, 6)
        self.main = nn.Sequential(
            nn.ConvTranspose2d(nz + 6, ngf * 2, 4, 1, 0),
            nn.BatchNorm2d(ngf * 2),
            nn.ReLU(True),
            nn.ConvTranspose2d(ngf * 2, ngf, 4, 2, 1),
            nn.ReLU(True),
            nn.ConvTranspose2d(ngf, nc, 4, 2, 1),
            nn.Tanh(),
        )

    def forward(self, noise, labels):
        return self.main(torch.cat([noise, self.label_emb(labels)[:, :, None, None]], 1))


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_map = nn.Embedding(n_shapes, 16 * 16)
        self.main = nn.Sequential(
            nn.Conv2d(nc + 1, ndf, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.Conv2d(ndf, ndf * 2, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.Conv2d(ndf * 2, 1, 4, 1, 0),
            nn.Sigmoid(),
        )

    def forward(self, img, labels):
        plane = self.label_map(labels).view(-1, 1, 16, 16)
        return self.main(torch.cat([img, plane], 1)).view(-1)


netG, netD = Generator(), Discriminator()
criterion = nn.BCELoss()
optimizerD = torch.optim.Adam(netD.parameters(), lr=2e-4, betas=(0.5, 0.999))
optimizerG = torch.optim.Adam(netG.parameters(), lr=2e-4, betas=(0.5, 0.999))

for real, labels in dataloader:
    ones, zeros = torch.ones(len(real)), torch.zeros(len(real))
    netD.zero_grad()
    errD_real = criterion(netD(real, labels), ones)
    errD_real.backward()
    fake = netG(torch.randn(len(real), nz, 1, 1), labels)
    output = netD(fake.detach(), labels)
    errD_fake = criterion(output, zeros)
    errD_fake.backward()
    errD = errD_real + errD_fake
    optimizerD.step()

    netG.zero_grad()
    output = netD(fake, labels)
    errG = criterion(output, ones)
    errG.backward()
    optimizerG.step()
    print(f"Loss_D {errD.item():.3f} Loss_G {errG.item():.3f}")

with torch.no_grad():
    sheet = netG(torch.randn(16, nz, 1, 1), torch.arange(16) % n_shapes)
