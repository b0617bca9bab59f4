from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader
from transformers import GPT2Config, GPT2LMHeadModel


@dataclass
class TuneConfig:
    vocab_size: int = 50
    context: int = 24
    rank: int = 2
    accumulate: int = 2
    pad_id: int = 0


class LowRank(nn.Module):
    def __init__(self, base, rank):
        super().__init__()
        n_in, n_out = base.weight.shape
        self.base = base
        self.a = nn.Parameter(torch.randn(n_in, rank) * 0.02)
        self.b = nn.Parameter(torch.zeros(rank, n_out))

    def forward(self, x):
        return self.base(x) + x @ self.a @ self.b


def build_model(cfg):
    config = GPT2Config(
        vocab_size=cfg.vocab_size, n_positions=cfg.context, n_embd=16, n_layer=1, n_head=2
    )
    model = GPT2LMHeadModel(config)
    model.requires_grad_(False)
    for layer in model.transformer.h:
        layer.attn.c_attn = LowRank(layer.attn.c_attn, cfg.rank)
    return model


def make_example(message, reply, cfg):
    ids = (message + reply)[-cfg.context :]
    labels = ([-100] * len(message) + reply)[-cfg.context :]
    gap = cfg.context - len(ids)
    ids = ids + [cfg.pad_id] * gap
    labels = labels + [-100] * gap
    return {"ids": torch.tensor(ids), "labels": torch.tensor(labels)}


class Tuner:
    def __init__(self, cfg):
        self.cfg, self.model = cfg, build_model(cfg)
        self.optimizer = torch.optim.AdamW(self.model.parameters(), lr=1e-3)

    def loss(self, batch):
        logits = self.model(batch["ids"]).logits[:, :-1]
        return F.cross_entropy(logits.flatten(0, 1), batch["labels"][:, 1:].flatten())

    def fit(self, examples):
        for step, batch in enumerate(DataLoader(examples, batch_size=2), 1):
            loss = self.loss(batch) / self.cfg.accumulate
            loss.backward()
            if step % self.cfg.accumulate == 0:
                self.optimizer.step()
                self.optimizer.zero_grad()


torch.manual_seed(10)
cfg = TuneConfig()
threads = [
    (torch.randint(1, 50, (n,)).tolist(), torch.randint(1, 50, (6,)).tolist())
    for n in (5, 9, 12, 7, 4, 11, 8, 10)
]
tuner = Tuner(cfg)
tuner.fit([make_example(message, reply, cfg) for message, reply in threads])
prompt = torch.tensor([threads[2][0]])
print(tuner.model.generate(prompt, max_new_tokens=6, eos_token_id=None, pad_token_id=0))
