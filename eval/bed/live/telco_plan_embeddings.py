import numpy as np
import pandas as pd
import torch
import torch.nn as nn

rng = np.random.default_rng(0)
torch.manual_seed(0)
n = 100
df = pd.DataFrame(
    {
        "region": rng.choice(["north", "south", "east", "west", "islands"], n),
        "contract": rng.choice(["monthly", "yearly", "prepaid", None], n),
        "signup_month": rng.integers(1, 13, n),
        "tenure": rng.uniform(1, 70, n),
        "charges": rng.uniform(20, 110, n),
        "calls": rng.poisson(3, n),
        "custcat": rng.integers(1, 5, n),
    }
)
cat_cols = ["region", "contract", "signup_month"]
cont_cols = ["tenure", "charges", "calls"]
df["contract"] = df["contract"].fillna("unknown")
for col in cat_cols:
    df[col] = df[col].astype("category")

cats = torch.tensor(np.stack([df[c].cat.codes.values for c in cat_cols], 1), dtype=torch.long)
conts = torch.tensor(df[cont_cols].values, dtype=torch.float)
y = torch.tensor(df["custcat"].values - 1)
cat_sizes = [len(df[c].cat.categories) for c in cat_cols]
emb_sizes = [(size, min(50, (size + 1) // 2)) for size in cat_sizes]


class TabularModel(nn.Module):
    def __init__(self, emb_sizes, n_cont, out_size):
        super().__init__()
        self.embeds = nn.ModuleList([nn.Embedding(ni, nf) for ni, nf in emb_sizes])
        self.bn_cont = nn.BatchNorm1d(n_cont)
        n_emb = sum(nf for _, nf in emb_sizes)
        self.layers = nn.Sequential(
            nn.Linear(n_emb + n_cont, 40), nn.ReLU(), nn.Dropout(0.3), nn.Linear(40, out_size)
        )

    def forward(self, x_cat, x_cont):
        x = torch.cat([e(x_cat[:, i]) for i, e in enumerate(self.embeds)], 1)
        return self.layers(torch.cat([x, self.bn_cont(x_cont)], 1))


model = TabularModel(emb_sizes, conts.shape[1], df["custcat"].nunique())
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
cat_train, cat_test = cats[:80], cats[80:]
con_train, con_test = conts[:80], conts[80:]
y_train, y_test = y[:80], y[80:]

losses = []
for epoch in range(4):
    y_pred = model(cat_train, con_train)
    loss = criterion(y_pred, y_train)
    losses.append(loss.item())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(epoch, losses[-1])

model.eval()
with torch.no_grad():
    y_val = model(cat_test, con_test)
    print("test loss", criterion(y_val, y_test).item())
