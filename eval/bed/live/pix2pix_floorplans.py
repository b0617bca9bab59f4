import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(9)
N_ROOMS = 4


def load_pair(size):
    sketch, render = torch.rand(1, size, size), torch.rand(3, size, size)
    rooms = torch.randint(0, N_ROOMS, (size, size))
    rooms[0] = 255
    sketch = sketch[:, :16, :16]
    render = render[:, :16, :16]
    return sketch, render, rooms[:16, :16]


class UNetGenerator(nn.Module):
    def __init__(self, in_ch, out_ch):
        super().__init__()
        self.stem = nn.Conv2d(in_ch, 8, 3, padding=1)
        self.down = nn.Conv2d(8, 16, 4, 2, 1)
        self.up = nn.ConvTranspose2d(16, 8, 4, 2, 1)
        self.final = nn.Conv2d(8 * 2, out_ch, 3, padding=1)

    def forward(self, x):
        skip = F.relu(self.stem(x))
        x = F.relu(self.up(F.relu(self.down(skip))))
        return torch.tanh(self.final(torch.cat([x, skip], 1)))


class PatchDiscriminator(nn.Module):
    def __init__(self, in_ch):
        super().__init__()
        self.net = nn.Sequential(nn.Conv2d(in_ch, 8, 4, 2), nn.LeakyReLU(0.2), nn.Conv2d(8, 1, 3))

    def forward(self, condition, image):
        return self.net(torch.cat((condition, image), dim=1))


def gan_loss(scores, is_real):
    return F.binary_cross_entropy_with_logits(scores, torch.full_like(scores, float(is_real)))


gen, disc = UNetGenerator(1, 3), PatchDiscriminator(1 + 3)
segmenter = nn.Conv2d(3, N_ROOMS, 3, padding=1)
opt_g = torch.optim.Adam([*gen.parameters(), *segmenter.parameters()], lr=2e-4)
opt_d = torch.optim.Adam(disc.parameters(), lr=2e-4)
pairs = [load_pair(size) for size in (16, 20, 16, 18)]

for sketch, render, rooms in DataLoader(pairs, batch_size=2):
    fake = gen(sketch)
    pred_fake = disc(sketch, fake.detach())
    d_loss = gan_loss(disc(sketch, render), True) + gan_loss(pred_fake, False)
    opt_d.zero_grad()
    d_loss.backward()
    opt_d.step()

    seg_loss = F.cross_entropy(segmenter(fake), rooms, ignore_index=255)
    g_loss = gan_loss(disc(sketch, fake), True) + 100 * F.l1_loss(fake, render) + seg_loss
    opt_g.zero_grad()
    g_loss.backward()
    opt_g.step()
    print(f"D {d_loss.item():.3f} G {g_loss.item():.3f}")
