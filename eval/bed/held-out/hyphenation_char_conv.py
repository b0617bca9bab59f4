import string

import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(3)
WORDS = ["ta-ble", "win-dow", "puz-zle", "ba-na-na", "com-put-er", "el-e-phant", "riv-er"]
MAX_LEN = 12
char2idx = {c: i + 1 for i, c in enumerate(string.ascii_lowercase)}


class HyphenData(Dataset):
    def __init__(self, words):
        self.words = words

    def __len__(self):
        return len(self.words)

    def __getitem__(self, i):
        chars, breaks = [], []
        for syllable in self.words[i].split("-"):
            chars += [char2idx[c] for c in syllable]
            breaks += [0] * (len(syllable) - 1) + [1]
        missing = MAX_LEN - len(chars)
        chars += [0] * missing
        breaks += [-1] * missing
        return torch.tensor(chars), torch.tensor(breaks)


class Hyphenator(nn.Module):
    def __init__(self, vocab_size):
        super().__init__()
        self.embed = nn.Embedding(vocab_size, 16, padding_idx=0)
        self.conv1 = nn.Conv1d(16, 32, 3, padding=1)
        self.conv2 = nn.Conv1d(32, 48, 5, padding=2)
        self.fc = nn.Linear(48, 2)

    def forward(self, x):
        x = self.embed(x)
        x = x.permute(0, 2, 1)
        x = torch.relu(self.conv1(x))
        x = torch.relu(self.conv2(x))
        return self.fc(x.transpose(1, 2))


loader = DataLoader(HyphenData(WORDS), batch_size=4, shuffle=True)
model = Hyphenator(len(char2idx) + 1)
criterion = nn.CrossEntropyLoss(ignore_index=-1)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

for epoch in range(3):
    total = 0
    for x, y in loader:
        optimizer.zero_grad()
        scores = model(x)
        loss = criterion(scores.view(-1, 2), y.view(-1))
        loss.backward()
        optimizer.step()
        total += loss.item()
    print(epoch, total / len(loader))
