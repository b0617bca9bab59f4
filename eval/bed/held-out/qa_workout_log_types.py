import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(5)
torch.manual_seed(5)
exercises = ["squat", "lunge", "press", "row", "curl", "plank", "sprint", "jump", "dip", "swing"]
kinds = ["strength", "cardio", "mobility", "mixed"]
logs = [(random.choices(exercises, k=random.randint(6, 14)), kinds[i % 4]) for i in range(24)]

stoi = {name: i + 2 for i, name in enumerate(exercises)}
PAD, UNK = 0, 1
label_map = {"strength": 0, "cardio": 1, "mobility": 2, "mixed": 3}


def encode(names):
    return torch.tensor([stoi.get(name, UNK) for name in names])


def collate_batch(batch):
    sequences, labels = [b[0] for b in batch], [b[1] for b in batch]
    padded = pad_sequence(sequences, batch_first=True, padding_value=PAD)
    return padded, torch.tensor(labels)


class ConvLSTM(nn.Module):
    def __init__(self, vocab_size, embed_dim, n_filters, hidden_dim, n_classes):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embed_dim, padding_idx=PAD)
        self.conv = nn.Conv1d(embed_dim, n_filters, kernel_size=3, padding=1)
        self.lstm = nn.LSTM(n_filters, hidden_dim, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(hidden_dim * 2, n_classes)

    def forward(self, x):
        x = self.embedding(x).permute(0, 2, 1)
        x = F.relu(self.conv(x))
        _, (h_n, _) = self.lstm(x.transpose(1, 2))
        last = torch.cat((h_n[-2], h_n[-1]), dim=1)
        return self.fc(last)


data = [(encode(names), label_map[kind]) for names, kind in logs]
loader = DataLoader(data, batch_size=8, shuffle=True, collate_fn=collate_batch)
model = ConvLSTM(len(stoi) + 2, 16, 24, 20, len(label_map))
optimizer = torch.optim.Adam(model.parameters())

for epoch in range(2):
    for inputs, labels in loader:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(inputs), labels)
        loss.backward()
        optimizer.step()
    print(f"Epoch {epoch + 1}: {loss.item():.4f}")

model.eval()
today = encode(["squat", "burpee", "plank", "row"]).unsqueeze(0)
print(kinds[model(today).argmax(1).item()])
