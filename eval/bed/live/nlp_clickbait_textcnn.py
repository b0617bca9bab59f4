import random
from collections import Counter

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

random.seed(1)
torch.manual_seed(1)
pool = ["you", "won't", "believe", "ten", "reasons", "senate", "votes", "on", "budget", "cats"]
headlines = [random.choices(pool, k=random.randint(5, 12)) for _ in range(20)]
labels = [random.randint(0, 1) for _ in headlines]
counts = Counter(word for line in headlines for word in line)
word2idx = {word: i + 1 for i, (word, _) in enumerate(counts.most_common())}


def vectorize(words, length=12):
    ids = [word2idx[w] for w in words]
    return torch.tensor(ids + [0] * (length - len(ids)))


class TextCNN(nn.Module):
    def __init__(self, vocab_size, embed_dim=20, n_filters=8, n_classes=2):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embed_dim, padding_idx=0)
        self.conv1 = nn.Conv1d(embed_dim, n_filters, 3, padding=1)
        self.conv2 = nn.Conv1d(n_filters, n_filters * 2, 3, padding=1)
        self.fc = nn.Linear(n_filters * 2 * 6, n_classes)

    def forward(self, x):
        x = self.embedding(x).permute(0, 2, 1)
        x = F.relu(self.conv1(x))
        x = F.max_pool1d(F.relu(self.conv2(x)), 2)
        x = x.view(x.size(0), -1)
        return self.fc(x)


data = [(vectorize(h), y) for h, y in zip(headlines, labels, strict=True)]
loader = DataLoader(data, batch_size=8, shuffle=True)
model = TextCNN(len(word2idx) + 1)
optimizer = torch.optim.Adam(model.parameters())
criterion = nn.CrossEntropyLoss()

for epoch in range(2):
    running_loss = 0.0
    for x, y in loader:
        optimizer.zero_grad()
        output = model(x)
        loss = criterion(output, y)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print(f"Epoch {epoch + 1}: {running_loss / len(loader):.4f}")
