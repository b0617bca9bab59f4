import random

import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import LlamaConfig, LlamaForCausalLM

random.seed(5)
torch.manual_seed(5)
VOCAB, EOS, CUTOFF = 80, 2, 18
pad_id = EOS


class LoRALinear(nn.Module):
    def __init__(self, base, rank=4, alpha=8):
        super().__init__()
        self.base = base
        self.down = nn.Linear(base.in_features, rank, bias=False)
        self.up = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.up.weight)
        self.scale = alpha / rank

    def forward(self, x):
        return self.base(x) + self.up(self.down(x)) * self.scale


def build_example(prompt, answer):
    ids = [*prompt, *answer, EOS][:CUTOFF]
    labels = ([-100] * len(prompt) + answer + [EOS])[:CUTOFF]
    gap = CUTOFF - len(ids)
    return {
        "input_ids": torch.tensor(ids + [pad_id] * gap),
        "attention_mask": torch.tensor([1] * len(ids) + [0] * gap),
        "labels": torch.tensor(labels + [-100] * gap),
    }


def tokens(n):
    return [random.randrange(3, VOCAB) for _ in range(n)]


examples = [build_example(tokens(6), tokens(random.randint(3, 14))) for _ in range(12)]
config = LlamaConfig(
    vocab_size=VOCAB,
    hidden_size=32,
    intermediate_size=48,
    num_hidden_layers=2,
    num_attention_heads=4,
    num_key_value_heads=2,
    use_cache=False,
)
model = LlamaForCausalLM(config)
for layer in model.model.layers:
    layer.self_attn.q_proj = LoRALinear(layer.self_attn.q_proj)
    layer.self_attn.v_proj = LoRALinear(layer.self_attn.v_proj)
for name, param in model.named_parameters():
    param.requires_grad = ".down." in name or ".up." in name

optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
model.train()
for batch in DataLoader(examples, batch_size=4):
    outputs = model(**batch)
    loss = outputs.loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(f"loss {loss.item():.3f}")
