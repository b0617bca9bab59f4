# %%
from collections import Counter

import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(42)
rows = [
    ("how do i learn python", "what is the best way to learn python", 1),
    ("why is the sky blue", "how do planes fly", 0),
    ("is tea good for you", "is drinking tea healthy", 1),
    ("how can i save money", "what is the best way to cook rice at home every day", 0),
    ("who built the pyramids", "who were the pyramids built by", 1),
    ("what is a black hole", "how do i fix a hole in the wall", 0),
]

# %%
counts = Counter(w for q1, q2, _ in rows for w in (q1 + " " + q2).split())
word2idx = {"<pad>": 0, "<unk>": 1}
for word, _ in counts.most_common(30):
    word2idx[word] = len(word2idx)
SEQ_LEN = 9


def encode(question):
    ids = [word2idx.get(w, 1) for w in question.split()]
    ids = ids[:SEQ_LEN]
    return torch.tensor([0] * (SEQ_LEN - len(ids)) + ids)


train_data = [(encode(q1), encode(q2), label) for q1, q2, label in rows]
train_loader = DataLoader(train_data, batch_size=3)


# %%
class Siamese(nn.Module):
    def __init__(self, vocab_size, embedding_dim=20, hidden_dim=16):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim, num_layers=2, batch_first=True)
        self.fc = nn.Linear(hidden_dim * 3, 2)

    def forward_once(self, q):
        _, (h, _) = self.lstm(self.embedding(q))
        return h[-1]

    def forward(self, q1, q2):
        u, v = self.forward_once(q1), self.forward_once(q2)
        return self.fc(torch.cat([u, v, (u - v).abs()], dim=1))


net = Siamese(len(word2idx))
loss_fn = nn.CrossEntropyLoss()
opt = torch.optim.Adam(net.parameters(), lr=0.005)

# %%
for epoch in range(3):
    running_loss = 0.0
    for q1, q2, labels in train_loader:
        opt.zero_grad()
        outputs = net(q1, q2)
        loss = loss_fn(outputs, labels)
        loss.backward()
        opt.step()
        running_loss += loss.item()
    print("epoch", epoch, "loss", running_loss)
