# %%
from collections import Counter

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

rng = np.random.default_rng(7)
torch.manual_seed(7)
comments = [[f"w{n}" for n in rng.integers(0, 90, rng.integers(5, 25))] for _ in range(44)]
severity = rng.integers(1, 5, len(comments))

# %%
max_features, maxlen, embed_size, batch_size = 50, 18, 25, 8
counts = Counter(word for comment in comments for word in comment)
word_index = {w: i for i, (w, _) in enumerate(counts.most_common(max_features - 2), start=2)}
X = np.zeros((len(comments), maxlen), dtype=np.int64)
for row, comment in enumerate(comments):
    seq = [word_index.get(word, 1) for word in comment][:maxlen]
    X[row, -len(seq) :] = seq
y = severity - 1
embedding_matrix = torch.tensor(rng.normal(size=(max_features, 25)), dtype=torch.float32)
train_loader = DataLoader(TensorDataset(torch.tensor(X), torch.tensor(y)), batch_size=batch_size)


# %%
class ConvGRU(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(embedding_matrix)
        self.conv = nn.Conv1d(embed_size, 32, kernel_size=3, padding=1)
        self.gru = nn.GRU(32, 14, num_layers=2, batch_first=True)
        self.linear = nn.Linear(28, 4)

    def forward(self, x):
        h = self.embedding(x).permute(0, 2, 1)
        h = torch.relu(self.conv(h)).permute(0, 2, 1)
        h, hn = self.gru(h)
        conc = torch.cat((h.mean(1), hn[-1]), 1)
        return self.linear(conc)


model = ConvGRU()
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.003)

# %%
for epoch in range(2):
    avg_loss = 0.0
    for x_batch, y_batch in train_loader:
        y_pred = model(x_batch)
        loss = loss_fn(y_pred, y_batch)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        avg_loss += loss.item() / len(train_loader)
    print(f"Epoch {epoch + 1} loss={avg_loss:.4f}")

# %%
model.eval()
print(model(torch.tensor(X[:3])).argmax(1) + 1)
