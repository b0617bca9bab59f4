# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(10)
images = torch.rand(32, 14, 14)
targets = torch.arange(32) % 12
images = images.unsqueeze(1)

# %%
encoder = nn.Sequential(
    nn.Conv2d(1, 6, 3, stride=2, padding=1),
    nn.ReLU(),
    nn.Flatten(),
    nn.Linear(6 * 7 * 7, 16),
)
decoder = nn.Sequential(
    nn.Linear(16, 64),
    nn.ReLU(),
    nn.Linear(64, 196),
    nn.Sigmoid(),
    nn.Unflatten(1, (1, 14, 14)),
)
ae_opt = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], lr=1e-3)

# %%
for _ in range(2):
    for batch in images.split(8):
        code = encoder(batch)
        recon = decoder(code)
        loss = F.mse_loss(recon, batch)
        ae_opt.zero_grad()
        loss.backward()
        ae_opt.step()
print("reconstruction", loss.item())

# %%
features = encoder(images).detach()
probe = nn.Linear(16, 12)
probe_opt = torch.optim.SGD(probe.parameters(), lr=0.1)

for _ in range(5):
    logits = probe(features)
    probe_loss = F.cross_entropy(logits, targets)
    probe_opt.zero_grad()
    probe_loss.backward()
    probe_opt.step()
print("probe", probe_loss.item())

# %%
with torch.no_grad():
    samples = decoder(torch.randn(4, 16))
print(samples.shape)
