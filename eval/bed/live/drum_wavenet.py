import math

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(17)
LEVELS = 64
SEGMENT = 80
KITS = {"acoustic": 0, "808": 1, "brush": 2}
hits = [(torch.randn(n) * 0.6, kit) for n, kit in [(120, "808"), (95, "brush"), (140, "acoustic")]]


def mu_law(x):
    mu = LEVELS - 1
    y = x.sign() * torch.log1p(mu * x.abs()) / math.log1p(mu)
    return ((y + 1) / 2 * mu + 0.5).long()


def make_batch():
    clips = [wave[:SEGMENT] for wave, _ in hits]
    clips = [c / c.abs().max() for c in clips]
    return mu_law(torch.stack(clips)), torch.tensor([KITS[k] for _, k in hits])


class WaveNet(nn.Module):
    def __init__(self, channels=12):
        super().__init__()
        self.embed = nn.Embedding(LEVELS, channels)
        self.kit = nn.Embedding(len(KITS), channels)
        self.layers = nn.ModuleList(
            nn.Conv1d(channels, 2 * channels, 2, dilation=d) for d in (1, 2, 4)
        )
        self.post = nn.Conv1d(channels, LEVELS, 1)

    def forward(self, codes, kit):
        x = (self.embed(codes) + self.kit(kit)[:, None]).transpose(1, 2)
        for layer in self.layers:
            a, b = layer(F.pad(x, (layer.dilation[0], 0))).chunk(2, 1)
            x = x + a.tanh() * b.sigmoid()
        return self.post(x)


def generate(net, n):
    codes = torch.full((1, 1), LEVELS // 2)
    with torch.no_grad():
        for _ in range(n):
            probs = net(codes, torch.tensor([0]))[:, :, -1].softmax(1)
            codes = torch.cat([codes, torch.multinomial(probs, 1)], 1)
    return codes


net = WaveNet()
opt = torch.optim.Adam(net.parameters())
for step in range(4):
    codes, kit = make_batch()
    logits = net(codes[:, :-1], kit).transpose(1, 2).reshape(-1, LEVELS)
    loss = F.cross_entropy(logits, codes[:, 1:].reshape(-1))
    opt.zero_grad()
    loss.backward()
    opt.step()
    if step % 2:
        print(loss.item(), generate(net, 4))
