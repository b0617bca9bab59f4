import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.nn import functional as F

torch.manual_seed(2)
LATENT = 20
images = torch.rand(150, 1, 28, 28)
classes = torch.arange(150) % 10
train_loader = torch.utils.data.DataLoader(
    torch.utils.data.TensorDataset(images, classes), batch_size=64
)


class CVAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(nn.Flatten(), nn.Linear(784, 256), nn.ReLU())
        self.fc_mu = nn.Linear(256, LATENT)
        self.fc_logvar = nn.Linear(256, LATENT)
        self.decoder = nn.Sequential(nn.Linear(LATENT + 10, 256), nn.ReLU(), nn.Linear(256, 784))

    def reparameterize(self, mu, logvar):
        std = torch.exp(0.5 * logvar)
        return mu + std * torch.randn_like(std)

    def decode(self, z, c):
        onehot = F.one_hot(c, num_classes=10)
        return torch.sigmoid(self.decoder(torch.cat([z, onehot], dim=1)))

    def forward(self, x, c):
        h = self.encoder(x)
        mu, logvar = self.fc_mu(h), self.fc_logvar(h)
        return self.decode(self.reparameterize(mu, logvar), c), mu, logvar


def elbo(recon_x, x, mu, logvar):
    bce = F.binary_cross_entropy(recon_x, x.view(-1, 784), reduction="sum")
    kld = -0.5 * torch.sum(1 + logvar - mu.pow(2) - logvar.exp())
    return bce + kld


vae = CVAE()
optimizer = torch.optim.Adam(vae.parameters(), lr=1e-3)
codes = []
for x, c in train_loader:
    recon, mu, logvar = vae(x, c)
    loss = elbo(recon, x, mu, logvar)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    codes.append(mu.detach())
print("spread of the codes:", np.std(torch.cat(codes).numpy()))

with torch.no_grad():
    drawn = vae.decode(torch.randn(10, LATENT), torch.arange(10))
picture = drawn[3].view(28, 28).numpy()
Image.fromarray((picture * 255).astype(np.uint8)).save("three.png")
