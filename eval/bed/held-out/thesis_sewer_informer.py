import argparse

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

parser = argparse.ArgumentParser(description="Overflow warning levels for a sewer network")
parser.add_argument("--enc_in", type=int, default=5)
parser.add_argument("--c_out", type=int, default=3)
parser.add_argument("--seq_len", type=int, default=24)
parser.add_argument("--label_len", type=int, default=4)
parser.add_argument("--pred_len", type=int, default=6)
parser.add_argument("--d_model", type=int, default=16)
args = parser.parse_args([])
torch.manual_seed(2021)
rng = np.random.default_rng(2021)


class Dataset_Sewer(Dataset):
    def __init__(self, rows=61):
        self.data_x = rng.normal(size=(rows, 5)).astype("float32")
        self.data_y = np.digitize(self.data_x[:, 0], [-0.4, 0.6])
        minutes = np.arange(rows) * 10
        self.stamp = np.stack([minutes // 60 % 24, minutes % 60 // 10], axis=1)

    def __len__(self):
        return len(self.data_x) - args.seq_len - args.pred_len + 1

    def __getitem__(self, index):
        s_end = index + args.seq_len
        seq_y = self.data_y[s_end - args.label_len : s_end + args.pred_len]
        return self.data_x[index:s_end], self.stamp[index:s_end], seq_y


class DataEmbedding(nn.Module):
    def __init__(self, c_in, d_model):
        super().__init__()
        self.tokenConv = nn.Conv1d(c_in, d_model, 3, padding=1, padding_mode="circular")
        self.hour_embed = nn.Embedding(24, d_model)
        self.minute_embed = nn.Embedding(6, d_model)

    def forward(self, x, mark):
        value = self.tokenConv(x.permute(0, 2, 1)).transpose(1, 2)
        return value + self.hour_embed(mark[..., 0]) + self.minute_embed(mark[..., 1])


class Model(nn.Module):
    def __init__(self, configs):
        super().__init__()
        self.enc_embedding = DataEmbedding(configs.enc_in, configs.d_model)
        self.encoder = nn.TransformerEncoderLayer(configs.d_model, 2, 32, batch_first=True)
        self.distil = nn.MaxPool1d(3, stride=2, padding=1)
        self.horizon = nn.Linear(configs.seq_len // 2, configs.pred_len)
        self.projection = nn.Linear(configs.d_model, configs.c_out)

    def forward(self, x, mark):
        enc_out = self.encoder(self.enc_embedding(x, mark))
        enc_out = self.horizon(self.distil(enc_out.transpose(1, 2)))
        return self.projection(enc_out.transpose(1, 2))


model = Model(args)
model_optim = torch.optim.Adam(model.parameters(), lr=1e-3)
criterion = nn.CrossEntropyLoss()
train_loader = DataLoader(Dataset_Sewer(), batch_size=8, shuffle=True)
for epoch in range(2):
    train_loss = []
    for batch_x, batch_mark, batch_y in train_loader:
        model_optim.zero_grad()
        outputs = model(batch_x, batch_mark)
        batch_y = batch_y[:, -args.pred_len :]
        loss = criterion(outputs.reshape(-1, args.c_out), batch_y.reshape(-1))
        train_loss.append(loss.item())
        loss.backward()
        model_optim.step()
    print(f"Epoch: {epoch + 1} | Train Loss: {np.average(train_loss):.4f}")
