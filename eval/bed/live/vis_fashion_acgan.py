import torch
import torch.nn as nn

torch.manual_seed(3)
nz, nc, n_classes, batch_size = 20, 1, 10, 8
data = torch.rand(20, 1, 16, 16) * 2 - 1
targets = torch.arange(20) % 10


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.label_emb = nn.Embedding(n_classes, 6)
        self.l1 = nn.Linear(nz + 6, 16 * 4 * 4)
        self.main = nn.Sequential(
            nn.ConvTranspose2d(16, 8, 4, 2, 1),
            nn.ReLU(),
            nn.ConvTranspose2d(8, nc, 4, 2, 1),
            nn.Tanh(),
        )

    def forward(self, noise, labels):
        out = self.l1(torch.cat([noise, self.label_emb(labels)], 1))
        return self.main(out.view(-1, 16, 4, 4))


class Discriminator(nn.Module):
    def __init__(self):
        super().__init__()
        self.main = nn.Sequential(nn.Conv2d(nc, 8, 4, 2, 1), nn.LeakyReLU(0.2), nn.Flatten())
        self.adv_layer = nn.Linear(8 * 8 * 8, 1)
        self.aux_layer = nn.Linear(8 * 8 * 8, n_classes)

    def forward(self, img):
        out = self.main(img)
        return self.adv_layer(out).squeeze(1), self.aux_layer(out)


netG, netD = Generator(), Discriminator()
optG = torch.optim.Adam(netG.parameters(), 2e-4)
optD = torch.optim.Adam(netD.parameters(), 2e-4)
bce, ce = nn.BCEWithLogitsLoss(), nn.CrossEntropyLoss()

for real, labels in zip(data.split(batch_size), targets.split(batch_size), strict=True):
    b = real.size(0)
    gen_labels = torch.randint(0, n_classes, (b,))
    fake = netG(torch.randn(b, nz), gen_labels)

    optD.zero_grad()
    real_adv, real_aux = netD(real)
    errD_real = bce(real_adv, torch.ones_like(real_adv)) + ce(real_aux, labels)
    fake_adv, fake_aux = netD(fake.detach())
    errD_fake = bce(fake_adv, torch.zeros_like(fake_adv))
    errD = errD_real + errD_fake
    errD.backward()
    optD.step()

    optG.zero_grad()
    fake_adv, fake_aux = netD(fake)
    errG = bce(fake_adv, torch.ones_like(fake_adv)) + ce(fake_aux, gen_labels)
    errG.backward()
    optG.step()

with torch.no_grad():
    sheet = netG(torch.randn(10, nz), torch.arange(10))
