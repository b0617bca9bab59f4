import argparse

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

parser = argparse.ArgumentParser(description="Long-term forecasting of district heat load")
parser.add_argument("--seq_len", type=int, default=24)
parser.add_argument("--pred_len", type=int, default=8)
parser.add_argument("--enc_in", type=int, default=5)
parser.add_argument("--d_model", type=int, default=16)
parser.add_argument("--freq", default="h")
args = parser.parse_args([])
torch.manual_seed(2021)
rng = np.random.default_rng(2021)


class Dataset_Custom(Dataset):
    def __init__(self, rows):
        self.data = rng.normal(size=(rows, 5)).astype("float32")
        t = np.arange(rows)
        hour, weekday = t % 24, t // 24 % 7
        self.stamp = np.stack([hour, weekday], 1)
        self.timeenc = np.stack([hour / 23, weekday / 6, t / 720, t / 8760], 1).astype("float32")

    def __len__(self):
        return len(self.data) - args.seq_len - args.pred_len + 1

    def __getitem__(self, index):
        s_end = index + args.seq_len
        seq_x, seq_y = self.data[index:s_end], self.data[s_end : s_end + args.pred_len]
        return seq_x, seq_y, self.stamp[index:s_end], self.timeenc[index:s_end]


class Model(nn.Module):
    def __init__(self, configs):
        super().__init__()
        d_model = configs.d_model
        self.tokenConv = nn.Conv1d(configs.enc_in, d_model, 3, padding=1, padding_mode="circular")
        self.hour_embed = nn.Embedding(24, d_model)
        self.weekday_embed = nn.Embedding(7, d_model)
        self.time_embed = nn.Linear({"h": 4, "t": 5, "d": 3}[configs.freq], d_model)
        self.encoder = nn.TransformerEncoderLayer(d_model, 2, 32, batch_first=True)
        self.predict_linear = nn.Linear(configs.seq_len, configs.pred_len)
        self.projection = nn.Linear(d_model, 1)

    def forward(self, x, mark, timeenc):
        x = self.tokenConv(x.permute(0, 2, 1)).transpose(1, 2)
        x = x + self.hour_embed(mark[:, :, 0]) + self.weekday_embed(mark[:, :, 1])
        x = self.encoder(x + self.time_embed(timeenc))
        x = self.predict_linear(x.transpose(1, 2)).transpose(1, 2)
        return self.projection(x)


train_data = Dataset_Custom(63)
train_loader = DataLoader(train_data, batch_size=16, shuffle=True)
model = Model(args)
model_optim = torch.optim.Adam(model.parameters(), lr=1e-3)
criterion = nn.MSELoss()
for epoch in range(2):
    train_loss = []
    for batch_x, batch_y, mark, timeenc in train_loader:
        model_optim.zero_grad()
        outputs = model(batch_x, mark, timeenc)
        loss = criterion(outputs, batch_y[:, :, -1:])
        train_loss.append(loss.item())
        loss.backward()
        model_optim.step()
    print(f"Epoch: {epoch + 1} | Train Loss: {np.average(train_loss):.4f}")
