import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(5)
rng = np.random.default_rng(5)
MAX_SEQ, EMBED_DIM, MAX_LAG = 12, 16, 30
train_df = pd.DataFrame({"user_id": np.repeat(np.arange(8), [5, 20, 9, 14, 30, 7, 16, 11])})
train_df["content_id"] = rng.choice(np.arange(1, 60, 2), len(train_df))
train_df["answered_correctly"] = rng.integers(0, 2, len(train_df))
train_df["lag"] = rng.exponential(25, len(train_df)).astype(int)
n_skill = int(train_df["content_id"].max())


class SAKTDataset(Dataset):
    def __init__(self, df):
        self.users = [g for _, g in df.groupby("user_id")]

    def __len__(self):
        return len(self.users)

    def __getitem__(self, index):
        rows = self.users[index][["content_id", "answered_correctly", "lag"]].to_numpy()
        rows = rows[-MAX_SEQ:]
        if len(rows) < MAX_SEQ:
            rows = np.pad(rows, ((MAX_SEQ - len(rows), 0), (0, 0)))
        q, qa, lag = torch.tensor(rows.copy()).T
        x = q[:-1] + (qa[:-1] == 1) * n_skill
        return x, q[1:], lag[1:].clamp(max=MAX_LAG), qa[1:].float()


class SAKTModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(2 * n_skill + 1, EMBED_DIM)
        self.pos_embedding = nn.Embedding(MAX_SEQ - 1, EMBED_DIM)
        self.e_embedding = nn.Embedding(n_skill + 1, EMBED_DIM)
        self.lag_embedding = nn.Embedding(MAX_LAG + 1, EMBED_DIM)
        self.multi_att = nn.MultiheadAttention(EMBED_DIM, 2, batch_first=True)
        self.pred = nn.Linear(EMBED_DIM, 1)

    def forward(self, x, question_ids, lag):
        pos_id = torch.arange(x.size(1))
        x = self.embedding(x) + self.pos_embedding(pos_id)
        e = self.e_embedding(question_ids)
        e = e + self.lag_embedding(lag)
        mask = torch.ones(x.size(1), x.size(1)).triu(1).bool()
        att_output, _ = self.multi_att(e, x, x, attn_mask=mask)
        return self.pred(att_output + e).squeeze(-1)


def train_epoch(model, iterator, optim, criterion):
    model.train()
    num_corrects = 0
    for x, target_id, lag, label in iterator:
        optim.zero_grad()
        output = model(x, target_id, lag)
        pred = (torch.sigmoid(output) >= 0.5).float()
        loss = criterion(output, label)
        loss.backward()
        optim.step()
        num_corrects += (pred == label).sum().item()
    return num_corrects


model = SAKTModel()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
dataloader = DataLoader(SAKTDataset(train_df), batch_size=4)
print(train_epoch(model, dataloader, optimizer, nn.BCEWithLogitsLoss()))
