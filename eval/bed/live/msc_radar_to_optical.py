from types import SimpleNamespace

import torch
from torch import nn

torch.manual_seed(0)
opt = SimpleNamespace(input_nc=2, output_nc=3, ngf=8, lambda_L1=100.0, direction="AtoB")
tiles = [{"A": torch.randn(2, 16, 16), "B": torch.rand(3, 16, 16)} for _ in range(8)]


def set_requires_grad(net, flag):
    for param in net.parameters():
        param.requires_grad = flag


class Pix2PixModel:
    def __init__(self, opt):
        self.netG = nn.Sequential(
            nn.Conv2d(opt.input_nc, opt.ngf, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.ConvTranspose2d(opt.ngf, opt.output_nc, 4, 2, 1),
            nn.Tanh(),
        )
        self.netD = nn.Sequential(
            nn.Conv2d(opt.input_nc + opt.output_nc, 8, 4, 2, 1),
            nn.LeakyReLU(0.2),
            nn.Conv2d(8, 1, 4, 1, 1),
        )
        self.optimizer_G = torch.optim.Adam(self.netG.parameters(), 2e-4, betas=(0.5, 0.999))
        self.optimizer_D = torch.optim.Adam(self.netD.parameters(), 2e-4, betas=(0.5, 0.999))

    def criterionGAN(self, pred, is_real):
        return nn.functional.mse_loss(pred, torch.full_like(pred, float(is_real)))

    def set_input(self, data):
        AtoB = opt.direction == "AtoB"
        self.real_A, self.real_B = data["A" if AtoB else "B"], data["B" if AtoB else "A"]

    def backward_D(self):
        pred_fake = self.netD(torch.cat((self.real_A, self.fake_B), 1).detach())
        pred_real = self.netD(torch.cat((self.real_A, self.real_B), 1))
        self.loss_D = (self.criterionGAN(pred_fake, False) + self.criterionGAN(pred_real, True)) / 2
        self.loss_D.backward()

    def backward_G(self):
        pred_fake = self.netD(torch.cat((self.real_A, self.fake_B), 1))
        self.loss_G = self.criterionGAN(pred_fake, True)
        self.loss_G = self.loss_G + opt.lambda_L1 * (self.fake_B - self.real_B).abs().mean()
        self.loss_G.backward()

    def optimize_parameters(self):
        self.fake_B = self.netG(self.real_A)
        set_requires_grad(self.netD, True)
        self.optimizer_D.zero_grad()
        self.backward_D()
        self.optimizer_D.step()
        set_requires_grad(self.netD, False)
        self.optimizer_G.zero_grad()
        self.backward_G()
        self.optimizer_G.step()


model = Pix2PixModel(opt)
for data in torch.utils.data.DataLoader(tiles, batch_size=4):
    model.set_input(data)
    model.optimize_parameters()
    print(f"G: {model.loss_G.item():.3f} D: {model.loss_D.item():.3f}")
