# %% A little GPT trained on our group chat
import torch
import torch.nn as nn
from torch.nn import functional as F

torch.manual_seed(13)
text = "sam: pizza tonight?\nalex: yes, at eight\nsam: ok see you there\n" * 3
chars = sorted(set(text))
vocab_size = len(chars)
stoi = {ch: i for i, ch in enumerate(chars)}
data = torch.tensor([stoi[c] for c in text])
batch_size, block_size, n_embd = 16, 12, 24


def get_batch():
    ix = torch.randint(len(data) - block_size, (batch_size,))
    x = torch.stack([data[i : i + block_size] for i in ix])
    y = torch.stack([data[i + 1 : i + block_size + 1] for i in ix])
    return x, y


# %%
class GPT(nn.Module):
    def __init__(self):
        super().__init__()
        self.token_embedding_table = nn.Embedding(vocab_size, n_embd)
        self.position_embedding_table = nn.Embedding(block_size, n_embd)
        self.block = nn.TransformerEncoderLayer(n_embd, 2, 48, batch_first=True)
        self.lm_head = nn.Linear(n_embd, vocab_size)

    def forward(self, idx):
        T = idx.shape[1]
        x = self.token_embedding_table(idx) + self.position_embedding_table(torch.arange(T))
        x = self.block(x, nn.Transformer.generate_square_subsequent_mask(T))
        return self.lm_head(x)


m = GPT()
optimizer = torch.optim.AdamW(m.parameters(), lr=1e-3)


@torch.no_grad()
def estimate_loss():
    x, y = get_batch()
    return F.cross_entropy(m(x).transpose(1, 2), y)


# %%
for step in range(10):
    xb, yb = get_batch()
    logits = m(xb)
    loss = F.cross_entropy(logits.view(-1, vocab_size), yb.view(-1))
    if step % 5 == 0:
        print(step, estimate_loss())
    optimizer.zero_grad(set_to_none=True)
    loss.backward()
    optimizer.step()

# %%
idx = torch.tensor([[stoi[c] for c in "sam: "]])
for _ in range(15):
    probs = F.softmax(m(idx[:, -block_size:])[:, -1], dim=-1)
    idx = torch.cat((idx, torch.multinomial(probs, 1)), dim=1)
print("".join(chars[i] for i in idx[0]))
