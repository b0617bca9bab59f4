import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(0)
rng = np.random.RandomState(0)
n = 120
flights = {
    "carrier": rng.choice(["AA", "DL", "UA", "WN"], n),
    "origin": rng.choice([10397, 11298, 12892, 13930, 14747], n),
    "month": rng.randint(1, 13, n),
    "distance": rng.uniform(200, 2500, n),
    "dep_hour": rng.uniform(5, 23, n),
    "wind": rng.uniform(0, 40, n),
    "delay": rng.exponential(35, n),
}
cat_cols = ["carrier", "origin", "month"]
cont_cols = ["distance", "dep_hour", "wind"]

for col in cat_cols:
    flights[col] = np.unique(flights[col], return_inverse=True)[1]
cat_szs = [len(set(flights[col])) for col in cat_cols]
emb_szs = [(size, min(50, (size + 1) // 2)) for size in cat_szs]

cats = torch.tensor(np.stack([flights[col] for col in cat_cols], 1), dtype=torch.long)
conts = torch.tensor(np.stack([flights[col] for col in cont_cols], 1), dtype=torch.float)
conts = (conts - conts.mean(0)) / conts.std(0)
y = torch.tensor(np.digitize(flights["delay"], [15, 45, 90]))


class TabularModel(nn.Module):
    def __init__(self, emb_szs, n_cont, out_sz, p=0.2):
        super().__init__()
        self.embeds = nn.ModuleList([nn.Embedding(ni, nf) for ni, nf in emb_szs])
        n_emb = sum(nf for _, nf in emb_szs)
        self.layers = nn.Sequential(
            nn.Linear(n_emb + n_cont, 40),
            nn.ReLU(),
            nn.BatchNorm1d(40),
            nn.Dropout(p),
            nn.Linear(40, out_sz),
        )

    def forward(self, x_cat, x_cont):
        x = torch.cat([e(x_cat[:, i]) for i, e in enumerate(self.embeds)], 1)
        x = torch.cat([x, x_cont], 1)
        return self.layers(x)


model = TabularModel(emb_szs, len(cont_cols), 4)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
loader = DataLoader(TensorDataset(cats[:96], conts[:96], y[:96]), batch_size=32, shuffle=True)

for epoch in range(3):
    model.train()
    running = 0.0
    for x_cat, x_cont, labels in loader:
        y_pred = model(x_cat, x_cont)
        loss = criterion(y_pred, labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        running += loss.item()
    model.eval()
    with torch.no_grad():
        y_val = model(cats[96:], conts[96:])
    val_loss = criterion(y_val, y[96:])
    print(f"epoch {epoch} train {running / len(loader):.3f} val {val_loss:.3f}")
