import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(999)
image_size = 16
nc = 3
nz = 20

faces = [torch.rand(3, side, side) for side in [24, 30, 41, 24, 36, 28] * 2]


def transform(face):
    face = F.interpolate(face.unsqueeze(0), size=image_size, mode="bilinear").squeeze(0)
    return (face - 0.5) / 0.5


train_dl = DataLoader([transform(face) for face in faces], batch_size=6, shuffle=True)

netG = nn.Sequential(
    nn.ConvTranspose2d(nz, 32, 4, 1, 0),
    nn.BatchNorm2d(32),
    nn.ReLU(),
    nn.ConvTranspose2d(32, 16, 4, 2, 1),
    nn.ReLU(),
    nn.ConvTranspose2d(16, nc, 4, 2, 1),
    nn.Tanh(),
)
netD = nn.Sequential(
    nn.Conv2d(nc, 16, 4, 2, 1),
    nn.LeakyReLU(0.2),
    nn.Conv2d(16, 32, 4, 2, 1),
    nn.LeakyReLU(0.2),
    nn.Flatten(),
    nn.Linear(32 * 4 * 4, 1),
    nn.Sigmoid(),
)
criterion = nn.BCELoss()
optD = torch.optim.Adam(netD.parameters(), lr=2e-4, betas=(0.5, 0.999))
optG = torch.optim.Adam(netG.parameters(), lr=2e-4, betas=(0.5, 0.999))

for epoch in range(2):
    for real in train_dl:
        ones = torch.ones(real.size(0), 1)
        zeros = torch.zeros(real.size(0), 1)
        fake = netG(torch.randn(real.size(0), nz, 1, 1))

        # discriminator
        optD.zero_grad()
        real_pred = netD(real)
        fake_pred = netD(fake.detach())
        lossD = criterion(real_pred, ones) + criterion(fake_pred, zeros)
        lossD.backward()
        optD.step()

        # generator
        optG.zero_grad()
        lossG = criterion(netD(fake), ones)
        lossG.backward()
        optG.step()
    print(f"[{epoch}] D: {lossD.item():.3f} G: {lossG.item():.3f}")
