import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(1)
torch.manual_seed(1)
WORDS = ["room", "clean", "dirty", "staff", "rude", "kind", "view", "noisy", "bed", "pool", "was"]
reviews = [(random.choices(WORDS, k=random.randint(4, 13)), i % 5 + 1) for i in range(30)]
word_index = {w: i + 1 for i, w in enumerate(WORDS)}
data = [(torch.tensor([word_index[w] for w in text]), stars - 1) for text, stars in reviews]


def collate(batch):
    texts, labels = zip(*batch, strict=True)
    return pad_sequence(texts, batch_first=True), torch.tensor(labels)


class StarRNN(nn.Module):
    def __init__(self, vocab_size, embedding_dim, hidden_dim, output_dim):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim, padding_idx=0)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim, 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.3)
        self.fc = nn.Linear(hidden_dim * 2, output_dim)

    def forward(self, text):
        _, (hidden, _) = self.lstm(self.embedding(text))
        hidden = torch.cat((hidden[-2], hidden[-1]), dim=1)
        return self.fc(self.dropout(hidden))


train_loader = DataLoader(data[:24], batch_size=6, shuffle=True, collate_fn=collate)
valid_loader = DataLoader(data[24:], batch_size=6, collate_fn=collate)
model = StarRNN(len(word_index) + 1, 10, 14, 5)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters())

for epoch in range(2):
    model.train()
    for text, label in train_loader:
        optimizer.zero_grad()
        loss = criterion(model(text), label)
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        scores = [criterion(model(x), y).item() for x, y in valid_loader]
    print(f"Epoch {epoch}: validation loss {sum(scores) / len(scores):.3f}")
