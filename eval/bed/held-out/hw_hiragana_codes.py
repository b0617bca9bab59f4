# %% Data
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(3)
X = torch.rand(40, 1, 14, 14)
y = torch.arange(40) % 12
train_loader = DataLoader(TensorDataset(X, y), batch_size=10, shuffle=True)

# %% Part 1: sparse autoencoder
encoder = nn.Sequential(nn.Linear(196, 64), nn.ReLU(), nn.Linear(64, 16))
decoder = nn.Sequential(nn.Linear(16, 64), nn.ReLU(), nn.Linear(64, 196), nn.Sigmoid())
optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], lr=1e-3)

for epoch in range(2):
    total = 0
    for data, _ in train_loader:
        data = data.view(data.size(0), -1)
        code = encoder(data)
        recon = decoder(code)
        mse = F.mse_loss(recon, data)
        sparsity = 1e-3 * code.abs().mean()
        optimizer.zero_grad()
        (mse + sparsity).backward()
        optimizer.step()
        total += mse.item()
    print("epoch", epoch, "reconstruction", total / len(train_loader))

# %% Part 2: a classifier on the codes
with torch.no_grad():
    codes = encoder(X.flatten(1))
code_loader = DataLoader(TensorDataset(codes, y), batch_size=16)
clf = nn.Linear(16, 12)
clf_optimizer = torch.optim.SGD(clf.parameters(), lr=0.1)

for _ in range(3):
    for xb, yb in code_loader:
        scores = clf(xb)
        loss = F.cross_entropy(scores, yb)
        clf_optimizer.zero_grad()
        loss.backward()
        clf_optimizer.step()

# %% Part 3: the mean picture of each character
groups = [codes[y == k] for k in range(12)]
centres = torch.stack([group.mean(0) for group in groups])
print(decoder(centres).view(-1, 14, 14).shape)
print("accuracy", (clf(codes).argmax(1) == y).float().mean().item())
