import argparse

import torch
import torch.nn as nn
import torch.nn.functional as F

parser = argparse.ArgumentParser()
parser.add_argument("--d_model", type=int, default=16)
parser.add_argument("--d_inner", type=int, default=40)
parser.add_argument("--tgt_len", type=int, default=10)
parser.add_argument("--mem_len", type=int, default=6)
parser.add_argument("--n_token", type=int, default=256)
args = parser.parse_args([])
torch.manual_seed(13)
raw = "Zürich liegt am See, Genève aussi — und Lugano ebenfalls. " * 3
corpus = torch.tensor(list(raw.encode()))
corpus = corpus[: len(corpus) // 3 * 3].view(3, -1).t().contiguous()


class MemoryLM(nn.Module):
    def __init__(self):
        super().__init__()
        self.word_emb = nn.Embedding(args.n_token, args.d_model)
        self.pos_emb = nn.Embedding(args.tgt_len + args.mem_len, args.d_model)
        self.attn = nn.MultiheadAttention(args.d_model, 2)
        self.w_1 = nn.Conv1d(args.d_model, 2 * args.d_inner, 1)
        self.w_2 = nn.Conv1d(args.d_inner, args.d_model, 1)
        self.crit = nn.Linear(args.d_model, args.n_token)

    def forward(self, data, mems):
        h = self.word_emb(data)
        cat = h if mems is None else torch.cat([mems, h])
        keys = cat + self.pos_emb(torch.arange(len(cat)))[:, None]
        mask = torch.ones(len(h), len(cat), dtype=torch.bool).triu(1 + len(cat) - len(h))
        h = h + self.attn(h, keys, keys, attn_mask=mask)[0]
        h = h + self.w_2(F.glu(self.w_1(h.permute(1, 2, 0)), dim=1)).permute(2, 0, 1)
        return self.crit(h), cat[-args.mem_len :].detach()


def get_batch(i):
    seq_len = min(args.tgt_len, len(corpus) - 1 - i)
    return corpus[i : i + seq_len], corpus[i + 1 : i + 1 + seq_len].reshape(-1)


model = MemoryLM()
optimizer = torch.optim.Adam(model.parameters(), lr=2.5e-4)
mems, history = None, []
for i in range(0, len(corpus) - 1, args.tgt_len):
    data, target = get_batch(i)
    logits, mems = model(data, mems)
    loss = F.cross_entropy(logits.view(-1, args.n_token), target)
    model.zero_grad()
    loss.backward()
    optimizer.step()
    history.append(loss.detach())
print("bpc", torch.stack(history).mean().item() / 0.693)
