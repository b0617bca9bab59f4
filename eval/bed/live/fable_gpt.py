import torch
import torch.nn as nn
from torch.nn import functional as F

torch.manual_seed(1337)
batch_size, block_size, n_embd, n_head, accum_steps = 5, 12, 24, 3, 2
text = "a crow sat on a branch with some cheese, and a fox came by to praise her voice.\n"
chars = sorted(set(text))
vocab_size = len(chars)
data = torch.tensor([chars.index(c) for c in text])


def get_batch():
    ix = torch.randint(len(data) - block_size, (batch_size,))
    x = torch.stack([data[i : i + block_size] for i in ix])
    y = torch.stack([data[i + 1 : i + block_size + 1] for i in ix])
    return x, y


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        head_size = n_embd // n_head
        self.heads = nn.ModuleList(nn.Linear(n_embd, 3 * head_size) for _ in range(n_head))
        self.proj = nn.Linear(head_size * n_head, n_embd)
        self.ffwd = nn.Sequential(
            nn.Linear(n_embd, 4 * n_embd), nn.GELU(), nn.Linear(4 * n_embd, n_embd)
        )
        self.ln1, self.ln2 = nn.LayerNorm(n_embd), nn.LayerNorm(n_embd)

    def forward(self, x):
        qkvs = [head(self.ln1(x)).chunk(3, dim=-1) for head in self.heads]
        outs = [F.scaled_dot_product_attention(*qkv, is_causal=True) for qkv in qkvs]
        x = x + self.proj(torch.cat(outs, dim=-1))
        return x + self.ffwd(self.ln2(x))


class GPT(nn.Module):
    def __init__(self):
        super().__init__()
        self.wte = nn.Embedding(vocab_size, n_embd)
        self.wpe = nn.Embedding(block_size, n_embd)
        self.blocks = nn.Sequential(Block(), Block())
        self.lm_head = nn.Linear(n_embd, vocab_size)

    def forward(self, idx):
        x = self.wte(idx) + self.wpe(torch.arange(idx.size(1)))
        return self.lm_head(self.blocks(x))

    @torch.no_grad()
    def generate(self, idx, max_new_tokens):
        for _ in range(max_new_tokens):
            logits = self(idx[:, -block_size:])[:, -1]
            idx = torch.cat((idx, torch.multinomial(logits.softmax(-1), 1)), dim=1)
        return idx


model = GPT()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for step in range(4):
    optimizer.zero_grad(set_to_none=True)
    loss_accum = 0.0
    for _ in range(accum_steps):
        xb, yb = get_batch()
        logits = model(xb)
        loss = F.cross_entropy(logits.view(-1, vocab_size), yb.view(-1)) / accum_steps
        loss_accum += loss.item()
        loss.backward()
    optimizer.step()
    print(step, loss_accum)

sample = model.generate(torch.zeros((1, 1), dtype=torch.long), 20)
print("".join(chars[i] for i in sample[0]))
