import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(14)
n_words, max_len = 25, 7
BOS = n_words
slogans = torch.randint(0, n_words, (6, max_len))


class Writer(nn.Module):
    def __init__(self):
        super().__init__()
        self.emb = nn.Embedding(n_words + 1, 12)
        self.gru = nn.GRU(12, 18, batch_first=True)
        self.proj = nn.Linear(18, n_words)

    def forward(self, tokens, h=None):
        out, h = self.gru(self.emb(tokens), h)
        return self.proj(out), h

    def sample(self, n):
        token, h, seq, logps = torch.full((n, 1), BOS), None, [], []
        for _ in range(max_len):
            logits, h = self(token, h)
            dist = torch.distributions.Categorical(logits=logits)
            token = dist.sample()
            seq.append(token)
            logps.append(dist.log_prob(token))
        return torch.cat(seq, 1), torch.cat(logps, 1).sum(1)


def overlap(hypotheses, references):
    both = zip(hypotheses.tolist(), references.tolist(), strict=True)
    return torch.tensor([len(set(h) & set(r)) / max_len for h, r in both])


writer = Writer()
opt = torch.optim.Adam(writer.parameters(), lr=1e-2)

print("maximum likelihood")
inputs = F.pad(slogans, (1, 0), value=BOS)[:, :-1]
for _ in range(2):
    logits, _ = writer(inputs)
    xe = F.cross_entropy(logits.reshape(-1, n_words), slogans.reshape(-1))
    opt.zero_grad()
    xe.backward()
    opt.step()

print("policy gradient")
history = []
for _ in range(3):
    with torch.no_grad():
        baseline = overlap(writer.sample(len(slogans))[0], slogans)
    sampled, logp = writer.sample(len(slogans))
    reward = overlap(sampled, slogans)
    rl_loss = -((reward - baseline) * logp).mean()
    opt.zero_grad()
    rl_loss.backward()
    opt.step()
    history.append(reward.mean().item())
