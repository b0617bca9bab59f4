from types import SimpleNamespace

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

opt = SimpleNamespace(isize=16, nc=1, nz=10, ngf=8, batchsize=4, w_con=50, lr=2e-4)
torch.manual_seed(7)
scans = [torch.rand(1, 20 + i % 3, 28 + i % 4) for i in range(12)]


def transform(img):
    img = F.interpolate(img[None], size=(opt.isize, opt.isize), mode="bilinear")[0]
    return (img - 0.5) / 0.5


def down(nc):
    return nn.Sequential(
        nn.Conv2d(nc, opt.ngf, 4, 2, 1),
        nn.LeakyReLU(0.2),
        nn.Conv2d(opt.ngf, opt.ngf * 2, 4, 2, 1),
        nn.Flatten(),
    )


class NetG(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder1 = nn.Sequential(down(opt.nc), nn.Linear(256, opt.nz))
        self.up = nn.ConvTranspose2d(opt.nz, opt.ngf, opt.isize)
        self.final = nn.Conv2d(opt.ngf, opt.nc, 3, padding=1)
        self.encoder2 = nn.Sequential(down(opt.nc), nn.Linear(256, opt.nz))

    def forward(self, x):
        latent_i = self.encoder1(x)
        fake = torch.tanh(self.final(F.relu(self.up(latent_i[:, :, None, None]))))
        return fake, latent_i, self.encoder2(fake)


class Ganomaly:
    def __init__(self):
        self.netg = NetG()
        self.netd = nn.Sequential(down(opt.nc * 2), nn.Linear(256, 1))
        self.optimizer_g = torch.optim.Adam(self.netg.parameters(), opt.lr)
        self.optimizer_d = torch.optim.Adam(self.netd.parameters(), opt.lr)

    def judge(self, real, candidate):
        return self.netd(torch.cat([real, candidate], 1))

    def optimize_params(self, real):
        fake, latent_i, latent_o = self.netg(real)
        self.netd.requires_grad_(True)
        self.optimizer_d.zero_grad()
        err_d_real = F.softplus(-self.judge(real, real)).mean()
        err_d_fake = F.softplus(self.judge(real, fake.detach())).mean()
        (err_d_real + err_d_fake).backward()
        self.optimizer_d.step()

        self.netd.requires_grad_(False)
        self.optimizer_g.zero_grad()
        err_g_adv = F.softplus(-self.judge(real, fake)).mean()
        err_g_con = opt.w_con * F.l1_loss(fake, real)
        err_g_enc = F.mse_loss(latent_o, latent_i)
        err_g = err_g_adv + err_g_con + err_g_enc
        err_g.backward()
        self.optimizer_g.step()

    def anomaly_map(self, image):
        image = image.clone().requires_grad_()
        _, latent_i, latent_o = self.netg(image)
        score = (latent_i - latent_o).pow(2).mean()
        return torch.autograd.grad(score, image)[0].abs()


model = Ganomaly()
for stoppers in DataLoader([transform(s) for s in scans], batch_size=opt.batchsize):
    model.optimize_params(stoppers)
test_image = transform(torch.rand(1, 24, 32))
print(model.anomaly_map(test_image[None]).max())
