"""Hierarchical attention network that grades learner essays from A1 to C1."""

import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader


class Attention(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.proj = nn.Linear(dim, dim)
        self.context = nn.Linear(dim, 1, bias=False)

    def forward(self, states):
        weights = self.context(torch.tanh(self.proj(states))).softmax(dim=1)
        return (weights * states).sum(dim=1)


class HAN(nn.Module):
    def __init__(self, vocab_size, n_levels, hidden=10):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, 14, padding_idx=0)
        self.word_gru = nn.GRU(14, hidden, batch_first=True, bidirectional=True)
        self.word_attention = Attention(2 * hidden)
        self.sent_gru = nn.GRU(2 * hidden, hidden, batch_first=True, bidirectional=True)
        self.sent_attention = Attention(2 * hidden)
        self.classifier = nn.Linear(2 * hidden, n_levels)

    def forward(self, docs):
        batch, n_sents, n_words = docs.shape
        words, _ = self.word_gru(self.embedding(docs.view(-1, n_words)))
        sents, _ = self.sent_gru(self.word_attention(words).view(batch, n_sents, -1))
        return self.classifier(self.sent_attention(sents))


def collate(batch):
    docs, levels = [doc for doc, _ in batch], [level for _, level in batch]
    return pad_sequence(docs, batch_first=True), torch.tensor(levels)


class Grader:
    def __init__(self, vocab_size, n_levels):
        self.net = HAN(vocab_size, n_levels)
        self.optimizer = torch.optim.Adam(self.net.parameters())
        self.criterion = nn.CrossEntropyLoss()

    def score(self, data):
        self.net.eval()
        with torch.no_grad():
            loader = DataLoader(data, batch_size=2, collate_fn=collate)
            hits = sum((self.net(x).argmax(1) == y).sum().item() for x, y in loader)
        return hits / len(data)

    def fit(self, train, valid, epochs=2):
        loader = DataLoader(train, batch_size=5, shuffle=True, collate_fn=collate)
        for epoch in range(epochs):
            self.net.train()
            for docs, levels in loader:
                loss = self.criterion(self.net(docs), levels)
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
            print(f"epoch {epoch}: accuracy {self.score(valid):.2f}")


random.seed(5)
torch.manual_seed(5)
essays = [torch.randint(1, 90, (random.randint(2, 6), 7)) for _ in range(14)]
grades = [1, 2, 3, 4, 5, 3, 2, 4, 1, 3, 2, 5, 3, 4]
data = [(essays[i], grade - 1) for i, grade in enumerate(grades)]
Grader(vocab_size=90, n_levels=len(set(grades))).fit(data[:10], data[10:])
