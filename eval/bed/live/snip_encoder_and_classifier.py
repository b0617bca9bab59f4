import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(22)
encoder = nn.Sequential(nn.Conv2d(1, 8, 3, 2, 1), nn.ReLU(), nn.Conv2d(8, 4, 3, 2, 1))
decoder = nn.Sequential(nn.Upsample(scale_factor=4), nn.Conv2d(4, 1, 3, padding=1))
classifier = nn.Sequential(nn.Flatten(), nn.Linear(64, 3))
params = [*encoder.parameters(), *decoder.parameters(), *classifier.parameters()]
optimizer = torch.optim.Adam(params)

X = torch.rand(12, 16, 16)
Y = torch.arange(12) % 3

for x, y in zip(X.split(6), Y.split(6), strict=True):
    x = x.unsqueeze(1)
    z = encoder(x)
    loss1 = F.mse_loss(decoder(z), x)
    loss2 = F.cross_entropy(classifier(z), y)
    optimizer.zero_grad()
    (loss1 + loss2).backward()
    optimizer.step()
