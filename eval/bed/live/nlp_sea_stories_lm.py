import math

import torch
from torch import nn

torch.manual_seed(9)
text = "the tide came in and the boats went out and the gulls cried over the harbour wall " * 9
words = text.split()
itos = sorted(set(words))
stoi = {w: i for i, w in enumerate(itos)}
stream = torch.tensor([stoi[w] for w in words])
BPTT, BATCH = 7, 4


class WordLM(nn.Module):
    def __init__(self, ntoken, ninp=10, nhid=18):
        super().__init__()
        self.encoder = nn.Embedding(ntoken, ninp)
        self.lstm = nn.LSTM(ninp, nhid, num_layers=2)
        self.decoder = nn.Linear(nhid, ntoken)

    def forward(self, x, state):
        out, state = self.lstm(self.encoder(x), state)
        return self.decoder(out), state


def batchify(data):
    n = len(data) // BATCH
    return data[: n * BATCH].view(BATCH, n).t().contiguous()


def get_batch(source, i):
    length = min(BPTT, len(source) - 1 - i)
    return source[i : i + length], source[i + 1 : i + 1 + length].reshape(-1)


def repackage(state):
    return tuple(s.detach() for s in state)


model = WordLM(len(itos))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
train_data = batchify(stream)

for epoch in range(2):
    state = (torch.zeros(2, BATCH, 18), torch.zeros(2, BATCH, 18))
    for i in range(0, len(train_data) - 1, BPTT):
        inputs, targets = get_batch(train_data, i)
        state = repackage(state)
        logits, state = model(inputs, state)
        loss = criterion(logits.flatten(0, 1), targets)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.25)
        optimizer.step()
    print(epoch, math.exp(loss.item()))
