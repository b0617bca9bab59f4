import math
import random

import torch
import torch.nn as nn

random.seed(11)
torch.manual_seed(11)
emsize, nhid, nlayers, bptt, batch_size = 18, 26, 2, 7, 4
word2idx = {}


def tokenize(words):
    return torch.tensor([word2idx.setdefault(word, len(word2idx)) for word in words])


def batchify(data):
    return data[: len(data) // batch_size * batch_size].view(batch_size, -1).t().contiguous()


def get_batch(source, i):
    seq_len = min(bptt, len(source) - 1 - i)
    return source[i : i + seq_len], source[i + 1 : i + 1 + seq_len].reshape(-1)


class RNNModel(nn.Module):
    def __init__(self, ntoken):
        super().__init__()
        self.encoder = nn.Embedding(ntoken, emsize)
        self.rnn = nn.LSTM(emsize, nhid, nlayers)
        self.decoder = nn.Linear(nhid, ntoken)

    def forward(self, words, hidden):
        output, hidden = self.rnn(self.encoder(words), hidden)
        return self.decoder(output.view(-1, nhid)), hidden


def evaluate(source):
    model.eval()
    losses, state = [], None
    with torch.no_grad():
        for i in range(0, len(source) - 1, bptt):
            x, y = get_batch(source, i)
            scores, state = model(x, state)
            losses.append(criterion(scores, y).item())
    return sum(losses) / len(losses)


def train():
    model.train()
    hidden = (torch.zeros(nlayers, batch_size, nhid), torch.zeros(nlayers, batch_size, nhid))
    for i in range(0, len(train_data) - 1, bptt):
        data, targets = get_batch(train_data, i)
        hidden = tuple(h.detach() for h in hidden)
        optimizer.zero_grad()
        output, hidden = model(data, hidden)
        loss = criterion(output, targets)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.25)
        optimizer.step()


train_data = batchify(tokenize(f"w{random.randrange(40)}" for _ in range(160)))
val_data = batchify(tokenize(f"w{random.randrange(55)}" for _ in range(60)))
ntokens = len(word2idx)
model = RNNModel(ntokens)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
for epoch in range(1, 3):
    train()
    print(f"| epoch {epoch} | valid ppl {math.exp(evaluate(val_data)):.2f}")
