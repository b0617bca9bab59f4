import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(27)
N_CLASSES, WEATHERS = 5, ["clear", "rain", "fog"]


def read_frame(i):
    day = torch.rand(3, 16, 16)
    label = torch.randint(0, N_CLASSES, (16, 16))
    label[-2:] = 255
    return {
        "night": day * 0.2,
        "thermal": torch.rand(1, 16, 16),
        "day": day,
        "label": label,
        "weather": i % len(WEATHERS),
    }


class Enhancer(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.stem = nn.Conv2d(3 + 1, width, 3, padding=1)
        self.weather = nn.Embedding(len(WEATHERS), width)
        self.to_rgb = nn.Conv2d(width, 3, 1)
        self.to_classes = nn.Conv2d(width, N_CLASSES, 1)

    def forward(self, night, thermal, weather):
        x = F.relu(self.stem(torch.cat([night, thermal], 1)))
        x = x + self.weather(weather)[:, :, None, None]
        return torch.sigmoid(self.to_rgb(x)), self.to_classes(x)


class JointTrainer:
    def __init__(self):
        self.netG = Enhancer()
        self.netD = nn.Sequential(
            nn.Conv2d(6, 4, 4, 2, 1), nn.LeakyReLU(0.2), nn.Flatten(), nn.Linear(4 * 8 * 8, 1)
        )
        self.opt_G = torch.optim.Adam(self.netG.parameters(), 2e-4)
        self.opt_D = torch.optim.Adam(self.netD.parameters(), 2e-4)
        self.seg_loss = nn.CrossEntropyLoss(ignore_index=255)

    def gan_loss(self, night, image, real):
        score = self.netD(torch.cat([night, image], 1))
        return F.binary_cross_entropy_with_logits(score, torch.full_like(score, float(real)))

    def update_D(self, batch, fake):
        self.netD.requires_grad_(True)
        self.opt_D.zero_grad()
        loss_real = self.gan_loss(batch["night"], batch["day"], True)
        loss_fake = self.gan_loss(batch["night"], fake.detach(), False)
        (loss_real + loss_fake).backward()
        self.opt_D.step()

    def update_G(self, batch, fake, parsing):
        self.netD.requires_grad_(False)
        self.opt_G.zero_grad()
        loss_G = self.gan_loss(batch["night"], fake, True) + 10 * F.l1_loss(fake, batch["day"])
        loss_G = loss_G + self.seg_loss(parsing, batch["label"])
        loss_G.backward()
        self.opt_G.step()

    def fit(self, loader):
        for batch in loader:
            fake, parsing = self.netG(batch["night"], batch["thermal"], batch["weather"])
            self.update_D(batch, fake)
            self.update_G(batch, fake, parsing)


JointTrainer().fit(DataLoader([read_frame(i) for i in range(6)], batch_size=2))
