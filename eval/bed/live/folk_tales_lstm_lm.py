import math

import torch
import torch.nn as nn

torch.manual_seed(3)
train_text = "once upon a time a fox met a crow and the crow sang for the fox <eos> " * 8
valid_text = "once a wolf met a hare and the hare ran from the wolf <eos> " * 4
BATCH, BPTT, EMSIZE, NHID = 4, 7, 12, 20


class Dictionary:
    def __init__(self):
        self.word2idx = {}

    def encode(self, text):
        return torch.tensor([self.word2idx.setdefault(w, len(self.word2idx)) for w in text.split()])


def batches(ids):
    data = ids[: len(ids) // BATCH * BATCH].view(BATCH, -1).t().contiguous()
    for i in range(0, len(data) - 1, BPTT):
        n = min(BPTT, len(data) - 1 - i)
        yield data[i : i + n], data[i + 1 : i + 1 + n].reshape(-1)


class RNNModel(nn.Module):
    def __init__(self, ntoken):
        super().__init__()
        self.encoder = nn.Embedding(ntoken, EMSIZE)
        self.rnn = nn.LSTM(EMSIZE, NHID)
        self.decoder = nn.Linear(NHID, ntoken)

    def forward(self, x, state):
        output, state = self.rnn(self.encoder(x), state)
        return self.decoder(output.view(-1, NHID)), state


dictionary = Dictionary()
train_ids = dictionary.encode(train_text)
valid_ids = dictionary.encode(valid_text)
model = RNNModel(len(dictionary.word2idx))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=1.0)

for epoch in range(2):
    state = None
    for inputs, targets in batches(train_ids):
        logits, state = model(inputs, state)
        loss = criterion(logits, targets)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.25)
        optimizer.step()
        state = tuple(s.detach() for s in state)
    with torch.no_grad():
        losses = [criterion(model(x, None)[0], y).item() for x, y in batches(valid_ids)]
    print(epoch, "ppl", math.exp(sum(losses) / len(losses)))
