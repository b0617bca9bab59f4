import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(4)
nz, nc, n_moods, batch_size = 20, 1, 5, 8
data = TensorDataset(torch.rand(24, 1, 12, 12) * 2 - 1, torch.arange(24) % 5)
dataloader = DataLoader(data, batch_size=batch_size, shuffle=True)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_moods, 6)
        self.main = nn.Sequential(nn.Linear(nz + 6, 64), nn.ReLU(), nn.Linear(64, 144), nn.Tanh())

    def forward(self, z, labels):
        return self.main(torch.cat([z, self.label_emb(labels)], 1)).view(-1, 1, 12, 12)


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_map = nn.Embedding(n_moods, 144)
        self.conv = nn.Sequential(nn.Conv2d(nc + 1, 8, 4, 2, 1), nn.LeakyReLU(0.2))
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(8 * 6 * 6, 1), nn.Sigmoid())

    def forward(self, img, labels):
        plane = self.label_map(labels).view(-1, 1, 12, 12)
        return self.head(self.conv(torch.cat([img, plane], 1))).view(-1)


netG, netD = Generator(), Discriminator()
criterion = nn.BCELoss()
optimizerD = torch.optim.Adam(netD.parameters(), lr=2e-4, betas=(0.5, 0.999))
optimizerG = torch.optim.Adam(netG.parameters(), lr=2e-4, betas=(0.5, 0.999))

for epoch in range(2):
    for real, moods in dataloader:
        ones, zeros = torch.ones(len(real)), torch.zeros(len(real))
        noise = torch.randn(len(real), nz)
        gen_moods = torch.randint(0, n_moods, (len(real),))
        fake = netG(noise, gen_moods)

        netD.zero_grad()
        errD_real = criterion(netD(real, moods), ones)
        errD_real.backward()
        errD_fake = criterion(netD(fake.detach(), gen_moods), zeros)
        errD_fake.backward()
        errD = errD_real + errD_fake
        optimizerD.step()

        netG.zero_grad()
        errG = criterion(netD(fake, gen_moods), ones)
        errG.backward()
        optimizerG.step()
    print(f"[{epoch}] Loss_D: {errD.item():.4f} Loss_G: {errG.item():.4f}")
