# %% My first GAN: sneakers
import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(8)
latent_size, batch_size, n_brands = 20, 8, 4
pictures = [torch.rand(3, 16, 16) * 2 - 1 for _ in range(24)]
brands = [i % 4 for i in range(24)]
data_loader = DataLoader(list(zip(pictures, brands, strict=True)), batch_size, shuffle=True)

# %%
brand_emb = nn.Embedding(n_brands, 6)
G = nn.Sequential(
    nn.Linear(latent_size + 6, 16 * 4 * 4),
    nn.Unflatten(1, (16, 4, 4)),
    nn.ConvTranspose2d(16, 8, 4, 2, 1),
    nn.ReLU(),
    nn.ConvTranspose2d(8, 3, 4, 2, 1),
    nn.Tanh(),
)
D = nn.Sequential(
    nn.Conv2d(3, 8, 4, 2, 1),
    nn.LeakyReLU(0.2),
    nn.Flatten(),
    nn.Linear(8 * 8 * 8, 1),
    nn.Sigmoid(),
)
criterion = nn.BCELoss()
d_optimizer = torch.optim.Adam(D.parameters(), lr=0.0002)
g_optimizer = torch.optim.Adam([*G.parameters(), *brand_emb.parameters()], lr=0.0002)

# %%
for epoch in range(2):
    for images, brand in data_loader:
        real_labels = torch.ones(len(images), 1)
        fake_labels = torch.zeros(len(images), 1)
        z = torch.randn(len(images), latent_size)
        fake_images = G(torch.cat([z, brand_emb(brand)], 1))

        d_loss_real = criterion(D(images), real_labels)
        fake_score = D(fake_images.detach())
        d_loss = d_loss_real + criterion(fake_score, fake_labels)
        d_optimizer.zero_grad()
        d_loss.backward()
        d_optimizer.step()

        g_loss = criterion(D(fake_images), real_labels)
        g_optimizer.zero_grad()
        g_loss.backward()
        g_optimizer.step()
    print(epoch, d_loss.item(), g_loss.item())

# %% One of each brand
wanted = torch.arange(n_brands)
noise = torch.randn(len(wanted), latent_size)
samples = G(torch.cat([noise, brand_emb(wanted)], 1))
print(samples.shape)
