import torch
import torch.nn as nn
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(44)
n_prefix, n_personas, block = 4, 3, 16
cfg = GPT2Config(
    vocab_size=70, n_positions=24, n_embd=32, n_layer=1, n_head=2, bos_token_id=0, eos_token_id=0
)
lm = GPT2LMHeadModel(cfg)
lm.requires_grad_(False)

replies = torch.randint(1, 70, (12, 40))[:, :block]
speakers = torch.arange(12) % n_personas


class PrefixEncoder(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.table = nn.Embedding(n_personas, n_prefix * 8)
        self.mlp = nn.Sequential(nn.Linear(8, 20), nn.Tanh(), nn.Linear(20, width))

    def forward(self, who):
        return self.mlp(self.table(who).view(len(who), n_prefix, 8))


prefixer = PrefixEncoder(cfg.n_embd)
opt = torch.optim.Adam(prefixer.parameters(), lr=5e-3)
xent = nn.CrossEntropyLoss()


def reply_loss(prefix, ids):
    embeds = torch.cat([prefix, lm.transformer.wte(ids)], dim=1)
    logits = lm(inputs_embeds=embeds).logits
    logits = logits[:, n_prefix - 1 : -1]
    return xent(logits.reshape(-1, cfg.vocab_size), ids.reshape(-1))


for epoch in range(2):
    history = []
    for rows in torch.arange(12).split(4):
        prefix = prefixer(speakers[rows])
        loss = reply_loss(prefix, replies[rows])
        penalty = 0.01 * prefix.pow(2).mean()
        opt.zero_grad()
        (loss + penalty).backward()
        opt.step()
        history.append(loss.detach())
    print(epoch, "perplexity", torch.stack(history).mean().exp().item())
