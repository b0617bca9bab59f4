import numpy as np
import torch
import torch.nn as nn

# %% data
rng = np.random.default_rng(3)
torch.manual_seed(3)
n = 120
df = {
    "hour": rng.integers(0, 24, n),
    "weekday": rng.integers(1, 8, n),
    "zone": rng.choice([4, 13, 48, 79, 161, 237], n),
    "distance": rng.gamma(2.0, 2.0, n),
    "passengers": rng.integers(1, 5, n),
    "wait": rng.random(n) * 9,
}
fare = 2.5 + 2 * df["distance"] + rng.random(n)
cat_cols = ["hour", "weekday", "zone"]
cont_cols = ["distance", "passengers", "wait"]
codes = [np.unique(df[c], return_inverse=True)[1] for c in cat_cols]
cats = torch.tensor(np.stack(codes, 1))
conts = torch.tensor(np.stack([df[c] for c in cont_cols], 1), dtype=torch.float)
y = torch.tensor(np.digitize(fare, [7, 11, 16]))
cat_szs = [len(np.unique(df[c])) for c in cat_cols]
emb_szs = [(size, min(50, (size + 1) // 2)) for size in cat_szs]


# %% model
class TabularModel(nn.Module):
    def __init__(self, emb_szs, n_cont, out_sz, layers, p=0.2):
        super().__init__()
        self.embeds = nn.ModuleList([nn.Embedding(ni, nf) for ni, nf in emb_szs])
        n_in = sum(nf for _, nf in emb_szs) + n_cont
        blocks = []
        for width in layers:
            blocks += [nn.Linear(n_in, width), nn.ReLU(), nn.Dropout(p)]
            n_in = width
        self.layers = nn.Sequential(*blocks, nn.Linear(layers[-1], out_sz))

    def forward(self, x_cat, x_cont):
        x = torch.cat([e(x_cat[:, i]) for i, e in enumerate(self.embeds)], 1)
        return self.layers(torch.cat([x, x_cont], 1))


model = TabularModel(emb_szs, conts.shape[1], 4, [40, 20])
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
cat_train, cat_test = cats[:96], cats[96:]
con_train, con_test = conts[:96], conts[96:]
y_train, y_test = y[:96], y[96:]

# %% train
losses = []
for _ in range(4):
    y_pred = model(cat_train, con_train)
    loss = criterion(y_pred, y_train)
    losses.append(loss.item())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

# %% validate
model.eval()
with torch.no_grad():
    y_val = model(cat_test, con_test)
    print(losses, criterion(y_val, y_test).item())
