import torch
import torch.nn as nn
import torch.optim as optim
import torchvision.utils as vutils

torch.manual_seed(999)
nz, ngf, ndf, nc, bs = 100, 16, 16, 3, 16
faces = torch.rand(40, nc, 16, 16) * 2 - 1
loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(faces), batch_size=bs)

netG = nn.Sequential(
    nn.ConvTranspose2d(nz, ngf * 2, 4, 1, 0),
    nn.BatchNorm2d(ngf * 2),
    nn.ReLU(True),
    nn.ConvTranspose2d(ngf * 2, ngf, 4, 2, 1),
    nn.ReLU(True),
    nn.ConvTranspose2d(ngf, nc, 4, 2, 1),
    nn.Tanh(),
)
netD = nn.Sequential(
    nn.Conv2d(nc, ndf, 4, 2, 1),
    nn.LeakyReLU(0.2),
    nn.Conv2d(ndf, ndf * 2, 4, 2, 1),
    nn.LeakyReLU(0.2),
    nn.Conv2d(ndf * 2, 1, 4, 1, 0),
    nn.Sigmoid(),
)
adversarial_loss = nn.BCELoss()
optimizerD = optim.Adam(netD.parameters(), lr=0.0002, betas=(0.5, 0.999))
optimizerG = optim.Adam(netG.parameters(), lr=0.0002, betas=(0.5, 0.999))


def gradient_penalty(critic, images):
    images = images.clone().requires_grad_(True)
    score = critic(images)
    grads = torch.autograd.grad(score, images, torch.ones_like(score), create_graph=True)[0]
    return grads.flatten(1).pow(2).sum(1).mean()


for data in loader:
    real = data[0]
    b_size = real.size(0)
    real_label = torch.full((b_size,), 1.0)
    fake_label = torch.zeros(b_size)
    noise = torch.randn(b_size, nz, 1, 1)
    fake = netG(noise)

    netD.zero_grad()
    errD_real = adversarial_loss(netD(real).view(-1), real_label)
    d_fake = netD(fake.detach()).view(-1)
    errD = errD_real + adversarial_loss(d_fake, fake_label) + gradient_penalty(netD, real)
    errD.backward()
    optimizerD.step()

    netG.zero_grad()
    errG = adversarial_loss(netD(fake).view(-1), real_label)
    errG.backward()
    optimizerG.step()
    print(f"Loss_D: {errD.item():.4f} Loss_G: {errG.item():.4f}")

vutils.save_image(fake, "fake_samples.png", normalize=True)
