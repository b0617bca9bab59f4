import torch
import torch.nn as nn

torch.manual_seed(4)
nz, nc, bs = 16, 1, 8
batches = torch.rand(3, bs, 1, 8, 8) * 2 - 1
netG = nn.Sequential(
    nn.Linear(nz, 128),
    nn.ReLU(),
    nn.Unflatten(1, (8, 4, 4)),
    nn.ConvTranspose2d(8, nc, 4, 2, 1),
    nn.Tanh(),
)
netD = nn.Sequential(nn.Conv2d(nc, 6, 4, 2, 1), nn.LeakyReLU(0.2), nn.Flatten(), nn.Linear(96, 1))
criterion = nn.BCEWithLogitsLoss()
optD = torch.optim.Adam(netD.parameters(), lr=2e-4)
optG = torch.optim.Adam(netG.parameters(), lr=2e-4)
ones, zeros = torch.ones(bs, 1), torch.zeros(bs, 1)

for real in batches:
    netD.requires_grad_(True)
    optD.zero_grad()
    errD_real = criterion(netD(real), ones)
    noise = torch.randn(bs, nz)
    fake = netG(noise)
    errD_fake = criterion(netD(fake.detach()), zeros)
    errD = errD_real + errD_fake
    errD.backward()
    optD.step()

    netD.requires_grad_(False)
    optG.zero_grad()
    errG = criterion(netD(fake), ones)
    errG.backward()
    optG.step()
    print(errD.item(), errG.item())
