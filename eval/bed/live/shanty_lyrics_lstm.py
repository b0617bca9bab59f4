from collections import Counter

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(2)
text = "haul the rope and raise the sail we leave the bay at dawn with salt on every nail " * 3
words = text.split()
counts = Counter(words)
vocab = sorted(counts, key=counts.get, reverse=True)
word_to_index = {w: i for i, w in enumerate(vocab)}
SEQ_LEN, BATCH = 5, 8


class Lyrics(Dataset):
    def __init__(self):
        self.ids = [word_to_index[w] for w in words]

    def __len__(self):
        return len(self.ids) - SEQ_LEN

    def __getitem__(self, i):
        x = torch.tensor(self.ids[i : i + SEQ_LEN])
        y = torch.tensor(self.ids[i + 1 : i + SEQ_LEN + 1])
        return x, y


class Model(nn.Module):
    def __init__(self, n_vocab, embedding_dim=10, hidden_size=24):
        super().__init__()
        self.hidden_size = hidden_size
        self.embedding = nn.Embedding(n_vocab, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_size, num_layers=2, batch_first=True)
        self.fc = nn.Linear(hidden_size, n_vocab)

    def forward(self, x, state):
        output, state = self.lstm(self.embedding(x), state)
        return self.fc(output), state

    def init_state(self, n):
        return torch.zeros(2, n, self.hidden_size), torch.zeros(2, n, self.hidden_size)


model = Model(len(vocab))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
dataloader = DataLoader(Lyrics(), batch_size=BATCH, shuffle=True, drop_last=True)

for epoch in range(6):
    h, c = model.init_state(BATCH)
    for x, y in dataloader:
        optimizer.zero_grad()
        y_pred, (h, c) = model(x, (h, c))
        loss = criterion(y_pred.reshape(-1, y_pred.size(-1)), y.reshape(-1))
        h, c = h.detach(), c.detach()
        loss.backward()
        optimizer.step()
    print({"epoch": epoch, "loss": loss.item()})
