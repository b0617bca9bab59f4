import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(13)
files = [torch.rand(c, 16, 16) for c in (3, 3, 4, 3, 3, 4, 3, 3)]
loader = DataLoader([f[:3] for f in files], batch_size=4)


class Autoencoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(3, 8, 3, 2, 1), nn.ReLU(), nn.Conv2d(8, 4, 3, 2, 1))
        self.to_latent = nn.Linear(64, 10)
        self.from_latent = nn.Linear(10, 64)
        self.decoder = nn.Sequential(nn.Upsample(scale_factor=4), nn.Conv2d(4, 3, 3, padding=1))

    def forward(self, x):
        z = self.to_latent(self.encoder(x).flatten(1))
        x = self.from_latent(z).view(-1, 4, 4, 4)
        return torch.sigmoid(self.decoder(x))


def my_loss(output, target):
    return torch.mean(torch.abs(output - target))


model = Autoencoder()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for img in loader:
    output = model(img)
    loss = my_loss(output, img)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

model.eval()
sample = files[2][:3].unsqueeze(0)
print(model(sample).shape)
