import numpy as np
import torch
import torch.nn as nn

np.random.seed(33)
torch.manual_seed(33)
n = 120
rides = {
    "hour": np.arange(n) % 24,
    "month": np.random.permutation(n) % 12 + 1,
    "zone": np.random.choice([4, 48, 79, 132, 161, 237], n),
    "km": np.random.gamma(2, 2, n),
    "fare": np.random.gamma(4, 3, n),
    "passengers": np.random.randint(1, 5, n),
    "tip_pct": np.random.uniform(0, 30, n),
}
cat_cols = ["hour", "month", "zone"]
cont_cols = ["km", "fare", "passengers"]

codes = [np.unique(rides[col], return_inverse=True)[1] for col in cat_cols]
cats = torch.tensor(np.stack(codes, 1), dtype=torch.int64)
conts = torch.tensor(np.stack([rides[col] for col in cont_cols], 1), dtype=torch.float)
y = torch.tensor(np.digitize(rides["tip_pct"], [10, 20]))
cat_szs = [len(np.unique(rides[col])) for col in cat_cols]
emb_szs = [(size, min(50, (size + 1) // 2)) for size in cat_szs]


class TipModel(nn.Module):
    def __init__(self, emb_szs, n_cont, out_sz, widths):
        super().__init__()
        self.embeds = nn.ModuleList([nn.Embedding(ni, nf) for ni, nf in emb_szs])
        n_in = sum(nf for _, nf in emb_szs) + n_cont
        blocks = []
        for width in widths:
            blocks += [nn.Linear(n_in, width), nn.ReLU(), nn.Dropout(0.3)]
            n_in = width
        self.layers = nn.Sequential(*blocks, nn.Linear(n_in, out_sz))

    def forward(self, x_cat, x_cont):
        parts = [e(x_cat[:, i]) for i, e in enumerate(self.embeds)]
        return self.layers(torch.cat([*parts, x_cont], 1))


cat_train, cat_test = cats[:96], cats[96:]
con_train, con_test = conts[:96], conts[96:]
y_train, y_test = y[:96], y[96:]
model = TipModel(emb_szs, len(cont_cols), 3, [40, 20])
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.001)

for i in range(5):
    y_pred = model(cat_train, con_train)
    loss = criterion(y_pred, y_train)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"epoch: {i:3}  loss: {loss.item():.4f}")

model.eval()
with torch.no_grad():
    y_val = model(cat_test, con_test)
    print("test loss", criterion(y_val, y_test).item())
