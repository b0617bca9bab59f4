import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class CVAE(nn.Module):
    def __init__(self, n_labels, x_dim=784, h_dim=48, z_dim=4, c_dim=6):
        super().__init__()
        self.z_dim = z_dim
        self.embed = nn.Embedding(n_labels, c_dim)
        self.enc = nn.Linear(x_dim + c_dim, h_dim)
        self.mu = nn.Linear(h_dim, z_dim)
        self.logvar = nn.Linear(h_dim, z_dim)
        self.dec = nn.Sequential(nn.Linear(z_dim + c_dim, h_dim), nn.ReLU())
        self.pixels = nn.Linear(h_dim, x_dim)

    def decode(self, z, y):
        return torch.sigmoid(self.pixels(self.dec(torch.cat([z, self.embed(y)], 1))))

    def forward(self, x, y):
        h = F.relu(self.enc(torch.cat([x, self.embed(y)], 1)))
        mu, logvar = self.mu(h), self.logvar(h)
        z = mu + torch.randn_like(mu) * torch.exp(0.5 * logvar)
        return self.decode(z, y), mu, logvar

    def fit(self, loader, epochs):
        optimizer = torch.optim.Adam(self.parameters(), lr=1e-3)
        self.train()
        for epoch in range(epochs):
            for x, y in loader:
                x = x.flatten(1)
                x_hat, mu, logvar = self(x, y)
                bce = F.binary_cross_entropy(x_hat, x, reduction="sum")
                kld = -0.5 * torch.sum(1 + logvar - mu.pow(2) - logvar.exp())
                loss = bce + kld
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
            print(epoch, loss.item(), self.sample(digits[:3]).mean().item())

    def sample(self, y):
        with torch.no_grad():
            return self.decode(torch.randn(len(y), self.z_dim), y)


torch.manual_seed(11)
all_x = torch.rand(60, 1, 28, 28)
all_y = torch.arange(60) % 10
keep = all_y < 10
train_x, train_y = all_x[keep], all_y[keep]
digits = train_y.unique()
cvae = CVAE(n_labels=len(digits))
cvae.fit(DataLoader(TensorDataset(train_x, train_y), batch_size=20, shuffle=True), epochs=2)
gallery = cvae.sample(torch.arange(10))
print(gallery.view(-1, 28, 28).shape)
