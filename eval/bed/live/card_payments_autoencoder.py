import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(3)
rng = np.random.default_rng(3)
data = pd.DataFrame(rng.normal(size=(160, 9)), columns=[f"V{i}" for i in range(1, 10)])
data["channel"] = [*rng.choice(["web", "shop", "atm"], 130), *rng.choice(["web", "shop"], 30)]
data["Class"] = (rng.random(160) < 0.15).astype(int)
history, today = data.iloc[:130], data.iloc[130:]

train_frame = pd.get_dummies(history.drop(columns="Class"), dtype=float)
today_frame = pd.get_dummies(today.drop(columns="Class"), dtype=float)
today_frame = today_frame.reindex(columns=train_frame.columns, fill_value=0.0)
X = torch.tensor(train_frame.values, dtype=torch.float32)
y = torch.tensor(history["Class"].values)
X_today = torch.tensor(today_frame.values, dtype=torch.float32)


class AutoEncoder(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(width, 8), nn.Tanh(), nn.Linear(8, 4))
        self.decoder = nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, width))

    def forward(self, x):
        return self.decoder(self.encoder(x))


ae = AutoEncoder(X.shape[1])
optimizer = torch.optim.Adam(ae.parameters(), lr=1e-2)
normal_loader = DataLoader(TensorDataset(X[y == 0]), batch_size=32, shuffle=True)
for _ in range(2):
    for (batch,) in normal_loader:
        loss = nn.functional.mse_loss(ae(batch), batch)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

# pull normal payments towards one centre
with torch.no_grad():
    centre = ae.encoder(X[y == 0]).mean(0)
for (batch,) in normal_loader:
    distance = ((ae.encoder(batch) - centre) ** 2).sum(1).mean()
    optimizer.zero_grad()
    distance.backward()
    optimizer.step()

# supervised head on the codes
codes = ae.encoder(X).detach()
head = nn.Linear(4, 2)
head_optimizer = torch.optim.SGD(head.parameters(), lr=0.1)
for _ in range(5):
    head_loss = nn.functional.cross_entropy(head(codes), y)
    head_optimizer.zero_grad()
    head_loss.backward()
    head_optimizer.step()

errors = ((ae(X_today) - X_today) ** 2).mean(1)
suspect = X_today[errors.argmax()].clone().requires_grad_()
ae.requires_grad_(False)
score = ((ae(suspect) - suspect) ** 2).sum()
score.backward()
print(train_frame.columns[suspect.grad.abs().argmax().item()])
