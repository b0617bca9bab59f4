import math
from dataclasses import dataclass

import torch
from torch import nn


@dataclass
class Config:
    vocab_size: int = 200
    d_model: int = 64
    n_heads: int = 4
    max_len: int = 50


class PositionalEncoding(nn.Module):
    def __init__(self, d_model, max_len):
        super().__init__()
        angle = torch.arange(max_len)[:, None] / 10000 ** (torch.arange(0, d_model, 2) / d_model)
        self.register_buffer("pe", torch.cat([angle.sin(), angle.cos()], dim=1)[None])

    def forward(self, x):
        return x + self.pe[:, : x.size(1)]


class SelfAttention(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.n_heads, self.d_k = cfg.n_heads, cfg.d_model // cfg.n_heads
        self.qkv = nn.Linear(cfg.d_model, 3 * cfg.d_model)
        self.norm = nn.LayerNorm(cfg.d_model)

    def forward(self, x, mask):
        B, T, C = x.shape
        q, k, v = self.qkv(x).view(B, T, 3, self.n_heads, self.d_k).permute(2, 0, 3, 1, 4)
        scores = q @ k.transpose(-2, -1) / math.sqrt(self.d_k)
        attn = scores.masked_fill(mask, float("-inf")).softmax(dim=-1)
        y = (attn @ v).transpose(1, 2).contiguous().view(B, T, C)
        x = x + y
        return self.norm(x)


class LanguageModel(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.tok_emb = nn.Embedding(cfg.vocab_size, cfg.d_model)
        self.pos_enc = PositionalEncoding(cfg.d_model, cfg.max_len)
        self.blocks = nn.ModuleList([SelfAttention(cfg) for _ in range(2)])
        self.top = nn.TransformerEncoderLayer(cfg.d_model, 8, 128, batch_first=True)
        self.lm_head = nn.Linear(cfg.d_model, cfg.vocab_size)

    def forward(self, idx, mask):
        h = self.pos_enc(self.tok_emb(idx))
        for block in self.blocks:
            h = block(h, mask)
        return self.lm_head(self.top(h, src_mask=mask))


def subsequent_mask(size):
    return torch.triu(torch.ones(size, size), diagonal=1).bool()


torch.manual_seed(0)
lm = LanguageModel(Config())
optimizer = torch.optim.AdamW(lm.parameters(), lr=3e-4)
for length in (24, 41):
    batch = torch.randint(0, 200, (6, length))
    tgt_in, tgt_out = batch[:, :-1], batch[:, 1:]
    logits = lm(tgt_in, subsequent_mask(tgt_in.size(1)))
    loss = nn.functional.cross_entropy(logits.transpose(1, 2), tgt_out)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print("perplexity", math.exp(loss.item()))
