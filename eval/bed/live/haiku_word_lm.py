import math
import random
from collections import Counter

import torch
import torch.nn as nn

random.seed(3)
torch.manual_seed(3)
lexicon = ["pond", "frog", "moon", "rain", "old", "snow", "crow", "wind", "leaf", "dusk", "bell"]
words = random.choices(lexicon, k=260)
counts = Counter(words)
word_to_int = {w: i for i, (w, _) in enumerate(counts.most_common())}
n_vocab = len(word_to_int)
batch_size, bptt = 4, 8
data = torch.tensor([word_to_int[w] for w in words]).view(batch_size, -1)


class WordLSTM(nn.Module):
    def __init__(self, n_vocab, emb_dim=14, n_hidden=24):
        super().__init__()
        self.n_hidden = n_hidden
        self.embed = nn.Embedding(n_vocab, emb_dim)
        self.lstm = nn.LSTM(emb_dim, n_hidden, batch_first=True)
        self.drop = nn.Dropout(0.2)
        self.decoder = nn.Linear(n_hidden, n_vocab)

    def forward(self, x, state):
        out, state = self.lstm(self.embed(x), state)
        out = self.drop(out).reshape(-1, self.n_hidden)
        return self.decoder(out), state

    def zero_state(self, n):
        return torch.zeros(1, n, self.n_hidden), torch.zeros(1, n, self.n_hidden)


net = WordLSTM(n_vocab)
criterion = nn.CrossEntropyLoss()
opt = torch.optim.Adam(net.parameters(), lr=3e-3)
for _ in range(2):
    h, c = net.zero_state(batch_size)
    for i in range(0, data.size(1) - 1, bptt):
        inputs, targets = data[:, i : i + bptt], data[:, i + 1 : i + bptt + 1]
        opt.zero_grad()
        logits, (h, c) = net(inputs, (h, c))
        loss = criterion(logits, targets.reshape(-1))
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        opt.step()
        h, c = h.detach(), c.detach()
    print("perplexity", math.exp(loss.item()))

net.eval()
state = net.zero_state(1)
prompt = ["old", "pond"]
ids = [word_to_int[w] for w in prompt]
for _ in range(5):
    logits, state = net(torch.tensor([ids[-2:]]), state)
    ids.append(torch.multinomial(logits[-1].softmax(0), 1).item())
print(ids)
