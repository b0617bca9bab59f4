from dataclasses import dataclass

import torch
import torch.nn as nn
from torch.nn import functional as F

torch.manual_seed(1337)
text = "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 Nf6 5.O-O Be7 "
stoi = {ch: i for i, ch in enumerate(sorted(set(text)))}
data = torch.tensor([stoi[ch] for ch in text])


@dataclass
class Config:
    vocab_size: int
    block_size: int = 12
    n_embd: int = 24
    n_head: int = 4


class GPT(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        head_size = cfg.n_embd // cfg.n_head
        self.wte = nn.Embedding(cfg.vocab_size, cfg.n_embd)
        self.wpe = nn.Embedding(cfg.block_size, cfg.n_embd)
        self.heads = nn.ModuleList(nn.Linear(cfg.n_embd, 3 * head_size) for _ in range(cfg.n_head))
        self.proj = nn.Linear(cfg.n_embd, cfg.n_embd)
        self.lm_head = nn.Linear(cfg.n_embd, cfg.vocab_size)

    def forward(self, idx, targets=None):
        x = self.wte(idx) + self.wpe(torch.arange(idx.size(1)))
        ys = [F.scaled_dot_product_attention(*h(x).chunk(3, 2), is_causal=True) for h in self.heads]
        x = x + self.proj(torch.cat(ys, dim=-1))
        logits = self.lm_head(x)
        if targets is None:
            return logits, None
        return logits, F.cross_entropy(logits.view(-1, logits.size(-1)), targets.view(-1))


def get_batch(n=16):
    ix = torch.randint(len(data) - cfg.block_size, (n,))
    x = torch.stack([data[i : i + cfg.block_size] for i in ix])
    y = torch.stack([data[i + 1 : i + cfg.block_size + 1] for i in ix])
    return x, y


@torch.no_grad()
def generate(idx, n):
    for _ in range(n):
        logits, _ = model(idx[:, -cfg.block_size :])
        idx = torch.cat([idx, torch.multinomial(logits[:, -1].softmax(-1), 1)], 1)
    return idx


cfg = Config(vocab_size=len(stoi))
model = GPT(cfg)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
accum_steps = 2
for _ in range(3):
    for _micro in range(accum_steps):
        _, loss = model(*get_batch())
        (loss / accum_steps).backward()
    optimizer.step()
    optimizer.zero_grad(set_to_none=True)
print(generate(data[None, :4], 15))
