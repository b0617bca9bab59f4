import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(8)
np.random.seed(8)
photos = [np.random.rand(h, w, 3) for h, w in [(24, 32), (32, 24), (24, 24), (24, 36)]]
woodcut = np.random.rand(20, 20, 4)


def to_tensor(array):
    return torch.tensor(array, dtype=torch.float32).permute(2, 0, 1)


def resize(image, size):
    return F.interpolate(image[None], size=(size, size), mode="bilinear")[0]


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.slice1 = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.ReLU())
        self.slice2 = nn.Sequential(nn.MaxPool2d(2), nn.Conv2d(8, 16, 3, padding=1), nn.ReLU())

    def forward(self, x):
        h1 = self.slice1(x)
        h2 = self.slice2(h1)
        return [h1, h2]


def stats(f):
    return f.mean((2, 3), keepdim=True), (f.var((2, 3), keepdim=True) + 1e-5).sqrt()


def adain(content, style):
    (cm, cs), (sm, ss) = stats(content), stats(style)
    return (content - cm) / cs * ss + sm


def gram(f):
    b, c, h, w = f.shape
    f = f.reshape(b * c, h * w)
    return torch.mm(f, f.t()).view(b, c, b, c).diagonal(dim1=0, dim2=2).mean(-1) / (c * h * w)


encoder = Encoder().eval()
encoder.requires_grad_(False)
decoder = nn.Sequential(nn.Conv2d(16, 8, 1), nn.ReLU(), nn.Upsample(None, 2), nn.Conv2d(8, 3, 1))
optimizer = torch.optim.Adam(decoder.parameters(), lr=1e-3)

style_image = resize(to_tensor(woodcut[..., :3]), 16).unsqueeze(0)
style_feats = encoder(style_image)
style_grams = [gram(f) for f in style_feats]

for content in DataLoader([resize(to_tensor(p), 16) for p in photos], batch_size=2):
    t = adain(encoder(content)[-1], style_feats[-1])
    stylised = decoder(t)
    feats = encoder(stylised)
    loss = F.mse_loss(feats[-1], t.detach())
    for f, g in zip(feats, style_grams, strict=True):
        loss = loss + 10 * F.mse_loss(gram(f), g)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
