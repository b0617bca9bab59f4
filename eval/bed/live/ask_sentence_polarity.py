import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(3)
texts = [
    "i loved it",
    "a dull and slow film",
    "it was fine",
    "great cast",
    "i hated the ending",
    "ok",
]
sentiment = ["pos", "neg", "neu", "pos", "neg", "neu"]
label_map = {"neg": 0, "neu": 1, "pos": 2}
words = sorted({w for t in texts for w in t.split()})
word2idx = {w: i for i, w in enumerate(words, 1)}
data = [
    (torch.tensor([word2idx[w] for w in t.split()]), label_map[s])
    for t, s in zip(texts, sentiment, strict=True)
]


def collate(batch):
    tokens = pad_sequence([b[0] for b in batch], batch_first=True, padding_value=0)
    return tokens, torch.tensor([b[1] for b in batch])


class Classifier(nn.Module):
    def __init__(self, vocab_size, embedding_dim, hidden_dim, output_dim):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim, batch_first=True)
        self.fc = nn.Linear(hidden_dim, output_dim)

    def forward(self, text):
        _, (hidden, _) = self.lstm(self.embedding(text))
        return self.fc(hidden[-1])


model = Classifier(len(word2idx) + 1, 8, 16, 3)
opt = torch.optim.Adam(model.parameters())
for text, label in DataLoader(data, batch_size=3, collate_fn=collate):
    opt.zero_grad()
    loss = nn.functional.cross_entropy(model(text), label)
    loss.backward()
    opt.step()
