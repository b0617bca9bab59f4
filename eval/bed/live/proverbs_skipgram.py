from collections import Counter

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(9)
text = (
    "a rolling stone gathers no moss a stitch in time saves nine "
    "no news is good news time is money a friend in need is a good friend"
)
tokens = text.split()
freq = Counter(tokens)
vocab = [w for w, _ in freq.most_common()]
word2id = {w: i for i, w in enumerate(vocab)}
ids = [word2id[w] for w in tokens]
WINDOW, DIM, K = 2, 8, 3
noise = torch.tensor([freq[w] for w in vocab]).float() ** 0.75

samples = []
for i in range(WINDOW, len(ids) - WINDOW):
    context = ids[max(0, i - WINDOW) : i] + ids[i + 1 : i + WINDOW + 1]
    samples.append((ids[i], torch.tensor(context)))


class SkipGram(nn.Module):
    def __init__(self, n_vocab):
        super().__init__()
        self.in_embed = nn.Embedding(n_vocab, DIM)
        self.out_embed = nn.Embedding(n_vocab, DIM)

    def forward(self, center, context, negative):
        v = self.in_embed(center).unsqueeze(2)
        pos = F.logsigmoid(self.out_embed(context) @ v).sum((1, 2))
        neg = F.logsigmoid(-self.out_embed(negative) @ v).sum((1, 2))
        return -(pos + neg).mean()


model = SkipGram(len(vocab))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for center, context in DataLoader(samples, batch_size=6):
    negative = torch.multinomial(noise, len(center) * K, replacement=True).view(-1, K)
    optimizer.zero_grad()
    model(center, context, negative).backward()
    optimizer.step()

# Do the vectors tell short, middling and long words apart?
vectors = model.in_embed(torch.arange(len(vocab))).detach()
length_class = torch.tensor([min(len(w) // 3, 2) for w in vocab])
probe = nn.Linear(DIM, 3)
probe_opt = torch.optim.SGD(probe.parameters(), lr=0.1)
for _ in range(3):
    probe_opt.zero_grad()
    F.cross_entropy(probe(vectors), length_class).backward()
    probe_opt.step()

similarity = vectors @ vectors.T
print([vocab[i] for i in similarity[word2id["time"]].topk(3).indices])
