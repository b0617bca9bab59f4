import torch
import torch.nn as nn

torch.manual_seed(3)
nz, nc = 20, 1
netG = nn.Sequential(
    nn.Linear(nz, 128),
    nn.Unflatten(1, (8, 4, 4)),
    nn.ConvTranspose2d(8, nc, 4, 2, 1),
    nn.Tanh(),
)
netD = nn.Sequential(nn.Conv2d(nc, 6, 4, 2, 1), nn.Flatten(), nn.Linear(96, 1), nn.Sigmoid())
optD = torch.optim.Adam(netD.parameters(), lr=2e-4)
optG = torch.optim.Adam(netG.parameters(), lr=2e-4)
bce = nn.BCELoss()
ones, zeros = torch.ones(5, 1), torch.zeros(5, 1)

for real in torch.rand(3, 5, 1, 8, 8):
    fake = netG(torch.randn(5, nz))
    optD.zero_grad()
    errD = bce(netD(real), ones) + bce(netD(fake.detach()), zeros)
    errD.backward()
    optD.step()

    optG.zero_grad()
    errG = bce(netD(fake), ones)
    errG.backward()
    optG.step()
