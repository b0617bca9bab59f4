import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(7)
nz, nc, num_species, batch_size = 16, 3, 5, 8
shells = torch.rand(20, 3, 16, 16) * 2 - 1
species = torch.arange(20) % 5
dataloader = DataLoader(TensorDataset(shells, species), batch_size=batch_size, shuffle=True)


class NetG(nn.Module):
    def __init__(self):
        super().__init__()
        self.emb = nn.Embedding(num_species, nz)
        self.main = nn.Sequential(
            nn.ConvTranspose2d(nz, 8, 4),
            nn.ReLU(),
            nn.ConvTranspose2d(8, nc, 4, 4),
            nn.Tanh(),
        )

    def forward(self, z, c):
        return self.main((z * self.emb(c))[:, :, None, None])


class NetD(nn.Module):
    def __init__(self):
        super().__init__()
        self.main = nn.Sequential(nn.Conv2d(nc, 8, 4, 4), nn.LeakyReLU(0.2))
        self.adv = nn.Linear(128, 1)
        self.aux = nn.Linear(128, num_species)

    def forward(self, x):
        h = self.main(x).view(-1, 128)
        return self.adv(h).squeeze(1), self.aux(h)


netG, netD = NetG(), NetD()
optimizerD = torch.optim.Adam(netD.parameters(), 2e-4, betas=(0.5, 0.999))
optimizerG = torch.optim.Adam(netG.parameters(), 2e-4, betas=(0.5, 0.999))
adv_criterion, aux_criterion = nn.BCEWithLogitsLoss(), nn.CrossEntropyLoss()

for i, (real, real_c) in enumerate(dataloader):
    b_size = real.size(0)
    netD.zero_grad()
    src, cls = netD(real)
    errD_real = adv_criterion(src, torch.ones_like(src)) + aux_criterion(cls, real_c)
    errD_real.backward()

    noise = torch.randn(b_size, nz)
    fake_c = torch.randint(num_species, (b_size,))
    fake = netG(noise, fake_c)
    src, cls = netD(fake.detach())
    errD_fake = adv_criterion(src, torch.zeros_like(src)) + aux_criterion(cls, fake_c)
    errD_fake.backward()
    errD = errD_real + errD_fake
    optimizerD.step()

    netG.zero_grad()
    src, cls = netD(fake)
    errG = adv_criterion(src, torch.ones_like(src)) + aux_criterion(cls, fake_c)
    errG.backward()
    optimizerG.step()
    print(f"[{i}] Loss_D {errD.item():.3f} Loss_G {errG.item():.3f}")
