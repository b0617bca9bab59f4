import math

import torch
import torch.nn as nn

torch.manual_seed(1111)
train_text = "cast on ten knit two purl two repeat to end turn slip one knit one pass over " * 5
valid_text = "knit two together yarn over purl to end bind off loosely " * 2
bptt, batch_size, emsize, nhid = 6, 4, 14, 20
word2idx = {}


def tokenize(text):
    return torch.tensor([word2idx.setdefault(w, len(word2idx)) for w in text.split()])


def batchify(data, bsz):
    rows = len(data) // bsz
    return data[: rows * bsz].view(bsz, rows).t().contiguous()


def get_batch(source, i):
    seq_len = min(bptt, len(source) - 1 - i)
    return source[i : i + seq_len], source[i + 1 : i + 1 + seq_len].reshape(-1)


class RNNModel(nn.Module):
    def __init__(self, ntoken):
        super().__init__()
        self.encoder = nn.Embedding(ntoken, emsize)
        self.rnn = nn.LSTM(emsize, nhid)
        self.decoder = nn.Linear(nhid, ntoken)

    def forward(self, tokens, hidden):
        output, hidden = self.rnn(self.encoder(tokens), hidden)
        return self.decoder(output), hidden

    def init_hidden(self, bsz):
        return torch.zeros(1, bsz, nhid), torch.zeros(1, bsz, nhid)


def repackage_hidden(hidden):
    return tuple(h.detach() for h in hidden)


train_data = batchify(tokenize(train_text), batch_size)
val_data = batchify(tokenize(valid_text), 2)
ntokens = len(word2idx)
model = RNNModel(ntokens)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

for epoch in range(2):
    model.train()
    hidden = model.init_hidden(batch_size)
    for i in range(0, len(train_data) - 1, bptt):
        data, targets = get_batch(train_data, i)
        optimizer.zero_grad()
        hidden = repackage_hidden(hidden)
        output, hidden = model(data, hidden)
        loss = criterion(output.view(-1, ntokens), targets)
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        data, targets = get_batch(val_data, 0)
        scores, _ = model(data, model.init_hidden(2))
        print(epoch, "ppl", math.exp(criterion(scores.view(-1, ntokens), targets)))
