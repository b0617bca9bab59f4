# %% Are game reviews positive or negative?
import random
from collections import Counter

import torch
from torch import nn
from torch.utils.data import DataLoader

random.seed(2)
torch.manual_seed(2)
pool = ["fun", "boring", "great", "buggy", "story", "combat", "love", "refund", "slow", "music"]
reviews = [" ".join(random.choices(pool, k=random.randint(3, 14))) for _ in range(24)]
votes = [i % 2 for i in range(24)]

# %%
counts = Counter(" ".join(reviews).split())
vocab_to_int = {word: i for i, (word, _) in enumerate(counts.most_common(), 1)}
seq_length = 10


def encode(text):
    ids = [vocab_to_int.get(word, 0) for word in text.split()]
    ids = ids[:seq_length]
    return torch.tensor([0] * (seq_length - len(ids)) + ids)


train_data = [(encode(r), v) for r, v in zip(reviews, votes, strict=True)]
batch_size = 6
train_loader = DataLoader(train_data, batch_size=batch_size, shuffle=True)


# %%
class SentimentRNN(nn.Module):
    def __init__(self, vocab_size, embedding_dim, hidden_dim):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim, batch_first=True)
        self.fc = nn.Linear(hidden_dim, 2)

    def forward(self, x, hidden):
        lstm_out, hidden = self.lstm(self.embedding(x), hidden)
        out = lstm_out[:, -1]
        return self.fc(out), hidden


vocab_size = len(vocab_to_int) + 1
net = SentimentRNN(vocab_size, 8, 20)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(net.parameters(), lr=0.001)

# %%
for e in range(2):
    h = None
    for inputs, labels in train_loader:
        net.zero_grad()
        output, h = net(inputs, h)
        h = tuple(each.data for each in h)
        loss = criterion(output, labels)
        loss.backward()
        optimizer.step()
    print(e, loss.item())

# %%
net.eval()
print(net(encode("great soundtrack love it").unsqueeze(0), None)[0].softmax(1))
