import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(3)
rng = np.random.default_rng(3)
STEPS, BREATHS = 10, 12
df = pd.DataFrame({"breath_id": np.repeat(np.arange(BREATHS), STEPS)})
df["R"] = np.repeat([5, 20, 50] * 4, STEPS)
df["u_in"] = rng.random(len(df))
df["u_out"] = (rng.random(len(df)) > 0.7).astype(float)
df["pressure"] = rng.integers(0, 14, len(df)) * 2.5 + 4
df["u_in_cumsum"] = df.groupby("breath_id")["u_in"].cumsum()
df["u_in_lag"] = df.groupby("breath_id")["u_in"].shift(1).fillna(0)
df["R_cate"] = df["R"].map({5: 0, 20: 1, 50: 2})
target_dic = {v: i for i, v in enumerate(sorted(df["pressure"].unique()))}
df["target"] = df["pressure"].map(target_dic)


class Config:
    cont_cols = ("u_in", "u_out", "u_in_cumsum", "u_in_lag")
    embed, hidden, bs = 3, 16, 4


class VentilatorDataset(Dataset):
    def __init__(self, frame):
        self.groups = [g for _, g in frame.groupby("breath_id")]

    def __len__(self):
        return len(self.groups)

    def __getitem__(self, i):
        g = self.groups[i]
        return {
            "cont": torch.tensor(g[list(Config.cont_cols)].to_numpy().copy()).float(),
            "r": torch.tensor(g["R_cate"].tolist()),
            "y": torch.tensor(g["target"].tolist()),
        }


class VentilatorModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.r_emb = nn.Embedding(3, Config.embed)
        self.conv = nn.Conv1d(len(Config.cont_cols) + Config.embed, 12, 3, padding=1)
        self.lstm = nn.LSTM(12, Config.hidden, batch_first=True, bidirectional=True)
        self.head = nn.Linear(Config.hidden * 2, len(target_dic))

    def forward(self, cont, r):
        x = torch.cat([cont, self.r_emb(r)], dim=2)
        x = self.conv(x.transpose(1, 2)).transpose(1, 2)
        out, _ = self.lstm(x)
        return self.head(out)


model = VentilatorModel()
optimizer = torch.optim.AdamW(model.parameters())
criterion = nn.CrossEntropyLoss()
loader = DataLoader(VentilatorDataset(df[df.breath_id % 6 != 0]), batch_size=Config.bs)
for epoch in range(2):
    total = 0
    for batch in loader:
        logits = model(batch["cont"], batch["r"])
        loss = criterion(logits.reshape(-1, logits.size(-1)), batch["y"].reshape(-1))
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        total += loss.item()
    print(epoch, total / len(loader))
