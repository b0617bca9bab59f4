# Newswire topics: Embedding -> Conv1D -> LSTM -> Dense, as in the Keras version
from collections import Counter

import numpy as np
import torch
import torch.nn as nn

rng = np.random.default_rng(3)
torch.manual_seed(3)
maxlen, embedding_dims, filters, units = 14, 24, 16, 20

lexicon = [f"w{i}" for i in range(45)]
texts = [list(rng.choice(lexicon, rng.integers(6, 20))) for _ in range(36)]
topics = np.arange(36) % 6

counts = Counter(w for t in texts for w in t)
word_index = {w: i + 1 for i, (w, _) in enumerate(counts.most_common())}
vocab_size = len(word_index) + 1


def texts_to_sequences(texts):
    return [[word_index[w] for w in t] for t in texts]


def pad_sequences(sequences, maxlen, value=0):
    return [[value] * (maxlen - len(s)) + s[-maxlen:] for s in sequences]


class Net(nn.Module):
    def __init__(self, n_out):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dims)
        self.conv = nn.Conv1d(embedding_dims, filters, 3)
        self.lstm = nn.LSTM(filters, units, batch_first=True)
        self.dense = nn.Linear(units, n_out)

    def forward(self, x):
        x = self.embedding(x)
        x = torch.relu(self.conv(x.transpose(1, 2)))
        x, _ = self.lstm(x.transpose(1, 2))
        return self.dense(x[:, -1])


sequences = texts_to_sequences(texts)
sequences = pad_sequences(sequences, maxlen)
data = [(torch.tensor(s), t) for s, t in zip(sequences, topics, strict=True)]
train_loader = torch.utils.data.DataLoader(data, batch_size=9, shuffle=True)

model = Net(topics.max() + 1)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.RMSprop(model.parameters(), lr=1e-3)
for epoch in range(2):
    for inputs, labels in train_loader:
        optimizer.zero_grad()
        loss = criterion(model(inputs), labels)
        loss.backward()
        optimizer.step()
    print(f"Epoch {epoch + 1}/2 - loss: {loss.item():.4f}")
