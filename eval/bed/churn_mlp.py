import json

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(42)
gen = np.random.default_rng(42)
df = pd.DataFrame(
    {
        "tenure": gen.integers(1, 72, 200),
        "monthly_charges": gen.uniform(20, 120, 200),
        "support_calls": gen.integers(0, 8, 200),
        "contract": gen.choice(["monthly", "yearly", "two_year"], 200),
        "Churn": gen.choice(["No", "Yes"], 200),
    }
)
df.loc[::17, "monthly_charges"] = np.nan
df = df.fillna({"monthly_charges": df["monthly_charges"].median()})
df["Churn"] = df["Churn"].map({"No": 0, "Yes": 1})
df = pd.get_dummies(df, columns=["contract"], dtype=float)
train_df = df.sample(frac=0.8, random_state=42)
val_df = df.drop(train_df.index)


class ChurnDataset(Dataset):
    def __init__(self, frame):
        features = frame.drop("Churn", axis=1)
        features = (features - features.mean()) / features.std()
        self.X = torch.tensor(features.values, dtype=torch.float32)
        self.y = frame["Churn"].values

    def __len__(self):
        return len(self.X)

    def __getitem__(self, idx):
        return self.X[idx], self.y[idx]


train_dl = DataLoader(ChurnDataset(train_df), batch_size=64, shuffle=True)
val_ds = ChurnDataset(val_df)
model = nn.Sequential(
    nn.Linear(6, 64),
    nn.BatchNorm1d(64),
    nn.ReLU(),
    nn.Linear(64, 1),
    nn.Sigmoid(),
)
loss_fn = nn.BCELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.001)

history = []
for epoch in range(3):
    model.train()
    for xb, yb in train_dl:
        y_pred = model(xb)
        loss = loss_fn(y_pred, yb.float().unsqueeze(1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.eval()
    scores = model(val_ds.X).squeeze(1)
    churned = (scores > 0.5).numpy()
    history.append({"epoch": epoch, "loss": loss.item(), "acc": (churned == val_ds.y).mean()})

val_df = val_df.assign(risk=scores.detach().numpy())
with open("history.json", "w") as f:
    json.dump(history, f)
