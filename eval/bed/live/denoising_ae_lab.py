import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(1)
latent_dim = 12
noise_factor = 0.3

data = torch.rand(48, 28, 28)
targets = torch.arange(48) % 6
data = data.unsqueeze(1)
loader = DataLoader(TensorDataset(data, targets), batch_size=16, shuffle=True)


class Autoencoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv2d(1, 8, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(8, 16, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(16 * 7 * 7, latent_dim),
        )
        self.decoder = nn.Sequential(
            nn.Linear(latent_dim, 16 * 7 * 7),
            nn.Unflatten(1, (16, 7, 7)),
            nn.ConvTranspose2d(16, 8, 2, stride=2),
            nn.ReLU(),
            nn.ConvTranspose2d(8, 1, 2, stride=2),
            nn.Sigmoid(),
        )

    def forward(self, x):
        return self.decoder(self.encoder(x))


ae = Autoencoder()
mse = nn.MSELoss()
opt = torch.optim.Adam(ae.parameters(), lr=1e-3)

# Task 1: denoising
for epoch in range(2):
    for img, _ in loader:
        noisy = (img + noise_factor * torch.randn_like(img)).clamp(0, 1)
        recon = ae(noisy)
        loss = mse(recon, img)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print("epoch", epoch, "loss", loss.item())

# Task 2: a classifier on the codes
ae.eval()
codes = ae.encoder(data).detach()
clf = nn.Linear(latent_dim, 6)
clf_opt = torch.optim.SGD(clf.parameters(), lr=0.1)
ce = nn.CrossEntropyLoss()
for _ in range(5):
    clf_loss = ce(clf(codes[:40]), targets[:40])
    clf_opt.zero_grad()
    clf_loss.backward()
    clf_opt.step()
print("accuracy", (clf(codes[40:]).argmax(1) == targets[40:]).float().mean())
