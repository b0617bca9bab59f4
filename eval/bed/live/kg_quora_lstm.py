from collections import Counter

import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

SEED, maxlen, max_features, embed_size, hidden_size, batch_size = 1029, 9, 30, 10, 12, 8
torch.manual_seed(SEED)
np.random.seed(SEED)
words = [f"word{i}" for i in range(50)]
questions = [list(np.random.choice(words, np.random.randint(3, 14))) for _ in range(40)]
train_y = torch.tensor(np.random.randint(0, 2, 40))
counts = Counter(w for q in questions for w in q)
word_index = {w: i + 1 for i, (w, _) in enumerate(counts.most_common())}


def to_sequence(question):
    seq = [word_index[w] for w in question if word_index[w] < max_features]
    seq = seq[:maxlen]
    return torch.tensor([0] * (maxlen - len(seq)) + seq)


train_X = torch.stack([to_sequence(q) for q in questions])
features = torch.tensor([[len(q) / 10, len(set(q)) / len(q)] for q in questions])
glove, paragram = torch.randn(2, max_features, embed_size)
embedding_matrix = (glove + paragram) / 2


class NeuralNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(embedding_matrix)
        self.lstm = nn.LSTM(embed_size, hidden_size, bidirectional=True, batch_first=True)
        self.conv = nn.Conv1d(hidden_size * 2, 6, kernel_size=2)
        self.linear = nn.Linear(hidden_size * 4 + 6 + 2, 16)
        self.out = nn.Linear(16, 2)

    def forward(self, x, f):
        h_lstm, _ = self.lstm(self.embedding(x))
        avg_pool = torch.mean(h_lstm, 1)
        max_pool, _ = torch.max(h_lstm, 1)
        conv_pool = self.conv(h_lstm.permute(0, 2, 1)).amax(2)
        conc = torch.cat((avg_pool, max_pool, conv_pool, f), 1)
        return self.out(torch.relu(self.linear(conc)))


train_preds = np.zeros(len(train_X))
for valid_idx in np.array_split(np.arange(40), 5)[:2]:
    train_idx = np.setdiff1d(np.arange(40), valid_idx)
    train = TensorDataset(train_X[train_idx], features[train_idx], train_y[train_idx])
    model = NeuralNet()
    loss_fn = nn.CrossEntropyLoss()
    optimizer = torch.optim.Adam(model.parameters())
    for x_batch, f_batch, y_batch in DataLoader(train, batch_size=batch_size, shuffle=True):
        y_pred = model(x_batch, f_batch)
        loss = loss_fn(y_pred, y_batch)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.eval()
    val_pred = model(train_X[valid_idx], features[valid_idx]).detach()
    print("val_loss", loss_fn(val_pred, train_y[valid_idx]).item())
    train_preds[valid_idx] = val_pred.softmax(1)[:, 1].numpy()
