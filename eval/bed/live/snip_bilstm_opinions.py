import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(1)
texts = ["good film", "really bad acting overall", "not my thing", "i loved every minute of it"]
words = sorted({w for t in texts for w in t.split()})
word2idx = {w: i + 1 for i, w in enumerate(words)}
encoded = [torch.tensor([word2idx[w] for w in t.split()]) for t in texts]
encoded = pad_sequence(encoded, batch_first=True)
loader = DataLoader(list(zip(encoded, [1, 0, 0, 1], strict=True)), batch_size=4)


class Net(nn.Module):
    def __init__(self, vocab_size, hidden_dim):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, 10)
        self.lstm = nn.LSTM(10, hidden_dim, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(hidden_dim * 2, 2)

    def forward(self, x):
        out, _ = self.lstm(self.embedding(x))
        return self.fc(out[:, -1])


net = Net(len(word2idx) + 1, 16)
for x, y in loader:
    loss = nn.functional.cross_entropy(net(x), y)
    loss.backward()
