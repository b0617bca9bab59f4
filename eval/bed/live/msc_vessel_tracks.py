"""TrAISformer-style model on AIS tracks from the fjord: every attribute is binned."""

import torch
import torch.nn as nn
from torch.nn import functional as F

torch.manual_seed(42)


class Config:
    max_seqlen = 12
    lat_min, lat_max = 59.0, 60.0
    lat_size, sog_size, cog_size = 20, 10, 8
    n_lat_embd, n_sog_embd, n_cog_embd = 8, 4, 4
    n_embd = 16


cf = Config()
low, span = torch.tensor([59.0, 0.0, 0.0]), torch.tensor([1.0, 34.0, 360.0])
tracks = [low + span * torch.rand(n, 3) for n in (15, 22, 9, 30, 13, 18, 11, 25)]


class AISDataset(torch.utils.data.Dataset):
    def __len__(self):
        return len(tracks)

    def __getitem__(self, idx):
        lat, sog, cog = tracks[idx].T
        lat = (lat - cf.lat_min) / (cf.lat_max - cf.lat_min)
        v = torch.stack([lat, sog / 30, cog / 360], 1).clamp(max=0.9999)
        v = v[: cf.max_seqlen + 1]
        seq = F.pad(v, (0, 0, 0, max(0, cf.max_seqlen + 1 - len(v))))
        return seq, len(v)


class TrackModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.sizes = [cf.lat_size, cf.sog_size, cf.cog_size]
        self.lat_emb = nn.Embedding(cf.lat_size, cf.n_lat_embd)
        self.sog_emb = nn.Embedding(cf.sog_size, cf.n_sog_embd)
        self.cog_emb = nn.Embedding(cf.cog_size, cf.n_cog_embd)
        self.mix = nn.Linear(cf.n_embd, 24)
        self.pos_emb = nn.Embedding(cf.max_seqlen, 24)
        self.block = nn.TransformerEncoderLayer(24, 2, 32, batch_first=True)
        self.head = nn.Linear(24, sum(self.sizes))

    def forward(self, x):
        idxs = (x * torch.tensor(self.sizes)).long()
        inputs, targets = idxs[:, :-1], idxs[:, 1:]
        lat, sog, cog = inputs.unbind(-1)
        fea = self.mix(torch.cat([self.lat_emb(lat), self.sog_emb(sog), self.cog_emb(cog)], -1))
        t = fea.size(1)
        fea = fea + self.pos_emb(torch.arange(t))
        fea = self.block(fea, nn.Transformer.generate_square_subsequent_mask(t))
        loss = 0
        for i, logits in enumerate(self.head(fea).split(self.sizes, -1)):
            loss = loss + F.cross_entropy(logits.flatten(0, 1), targets[..., i].flatten())
        return loss


model = TrackModel()
optimizer = torch.optim.AdamW(model.parameters(), lr=6e-4)
for split in ["Training", "Valid"]:
    is_train = split == "Training"
    model.train(is_train)
    for seqs, _ in torch.utils.data.DataLoader(AISDataset(), batch_size=4):
        with torch.set_grad_enabled(is_train):
            loss = model(seqs)
        if is_train:
            model.zero_grad()
            loss.backward()
            optimizer.step()
