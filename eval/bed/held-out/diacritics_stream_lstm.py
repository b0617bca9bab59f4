"""Puts the accents back on plain text, one character at a time."""

import unicodedata
from types import SimpleNamespace

import torch
from torch import nn

args = SimpleNamespace(seed=9, batch_size=4, bptt=10, emsize=12, nhid=20, nlayers=2, epochs=2)
torch.manual_seed(args.seed)
TRAIN = "le garçon a déjà vu la forêt près du château où il a passé un été très agréable. " * 2
MARKS = ["", "\u0301", "\u0300", "\u0302", "\u0327"]
parts = [unicodedata.normalize("NFD", ch) for ch in TRAIN]
letters = sorted({part[0] for part in parts})
inputs = torch.tensor([letters.index(part[0]) for part in parts])
marks = torch.tensor([MARKS.index(part[1:]) for part in parts])


def batchify(stream):
    length = len(stream) // args.batch_size
    return stream[: length * args.batch_size].view(args.batch_size, -1).contiguous()


class Restorer(nn.Module):
    def __init__(self, ntoken, nmarks):
        super().__init__()
        self.encoder = nn.Embedding(ntoken, args.emsize)
        self.local = nn.Conv1d(args.emsize, 18, kernel_size=3, padding=1)
        self.rnn = nn.LSTM(18, args.nhid, args.nlayers, batch_first=True)
        self.decoder = nn.Linear(args.nhid, nmarks)

    def forward(self, x, hidden):
        emb = self.encoder(x)
        features = torch.relu(self.local(emb.transpose(1, 2))).transpose(1, 2)
        output, hidden = self.rnn(features, hidden)
        return self.decoder(output.reshape(-1, output.size(2))), hidden

    def init_hidden(self):
        shape = (args.nlayers, args.batch_size, args.nhid)
        return torch.zeros(shape), torch.zeros(shape)


def run_epoch(model, source, target, optimizer=None):
    training = optimizer is not None
    model.train(training)
    hidden, losses = model.init_hidden(), []
    for i in range(0, source.size(1), args.bptt):
        hidden = tuple(h.detach() for h in hidden)
        with torch.set_grad_enabled(training):
            logits, hidden = model(source[:, i : i + args.bptt], hidden)
            loss = criterion(logits, target[:, i : i + args.bptt].reshape(-1))
        if training:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        losses.append(loss.item())
    return sum(losses) / len(losses)


criterion = nn.CrossEntropyLoss()
model = Restorer(len(letters), len(MARKS))
sgd = torch.optim.SGD(model.parameters(), lr=0.5)
x, y = batchify(inputs), batchify(marks)
for _ in range(args.epochs):
    print(run_epoch(model, x[:, :30], y[:, :30], sgd), run_epoch(model, x[:, 30:], y[:, 30:]))
