import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(29)
tokens = ["rain", "fell", "on", "the", "roof", "and", "the", "cat", "slept", "on", "a", "mat"]
vocab = sorted(set(tokens))
word_to_ix = {w: i for i, w in enumerate(vocab)}
ids = [word_to_ix[w] for w in tokens]

data = []
for i in range(2, len(ids) - 2):
    context = ids[max(0, i - 2) : i] + ids[i + 1 : i + 3]
    data.append((torch.tensor(context), ids[i]))


class CBOW(nn.Module):
    def __init__(self, vocab_size, dim):
        super().__init__()
        self.embeddings = nn.Embedding(vocab_size, dim)
        self.linear = nn.Linear(dim, vocab_size)

    def forward(self, inputs):
        embeds = self.embeddings(inputs).sum(dim=1)
        return F.log_softmax(self.linear(embeds), dim=-1)


model = CBOW(len(vocab), 6)
for context, target in DataLoader(data, batch_size=8):
    F.nll_loss(model(context), target).backward()
