import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

random.seed(3)
torch.manual_seed(3)
EMBED_DIM, N_FILTERS, FILTER_SIZES, MAX_LEN = 20, 6, [2, 3, 4], 12
OPENERS = {"person": "who", "place": "where", "time": "when", "number": "how many"}
WORDS = ["built", "the", "first", "bridge", "river", "king", "won", "war", "old", "city", "is"]
rows = [
    (f"{opener} {' '.join(random.choices(WORDS, k=random.randint(3, 14)))}", kind)
    for kind, opener in list(OPENERS.items()) * 10
]
tokens = sorted({word for text, _ in rows for word in text.split()})
word2idx = {word: i + 1 for i, word in enumerate(tokens)}
label2idx = {kind: i for i, kind in enumerate(OPENERS)}


class Questions(Dataset):
    def __len__(self):
        return len(rows)

    def __getitem__(self, index):
        text, kind = rows[index]
        ids = [word2idx[word] for word in text.split()][:MAX_LEN]
        ids += [0] * (MAX_LEN - len(ids))
        return torch.tensor(ids), label2idx[kind]


class TextCNN(nn.Module):
    def __init__(self, vocab_size, n_classes):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, EMBED_DIM, padding_idx=0)
        self.convs = nn.ModuleList([nn.Conv2d(1, N_FILTERS, (k, EMBED_DIM)) for k in FILTER_SIZES])
        self.dropout = nn.Dropout(0.5)
        self.fc = nn.Linear(len(FILTER_SIZES) * N_FILTERS, n_classes)

    def forward(self, text):
        x = self.embedding(text)
        x = x.unsqueeze(1)
        conved = [F.relu(conv(x)).squeeze(3) for conv in self.convs]
        pooled = [F.max_pool1d(c, c.shape[2]).squeeze(2) for c in conved]
        return self.fc(self.dropout(torch.cat(pooled, dim=1)))


loader = DataLoader(Questions(), batch_size=8, shuffle=True)
model = TextCNN(len(word2idx) + 1, len(label2idx))
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
criterion = nn.CrossEntropyLoss()
for epoch in range(2):
    model.train()
    for text, label in loader:
        optimizer.zero_grad()
        predictions = model(text)
        loss = criterion(predictions, label)
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        correct = sum((model(x).argmax(1) == y).sum().item() for x, y in loader)
    print(epoch, correct / len(rows))
