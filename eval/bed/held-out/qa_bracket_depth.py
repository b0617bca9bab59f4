import random

import torch
import torch.nn as nn

random.seed(9)
torch.manual_seed(9)
SYMBOLS = "()ab+"
MAX_DEPTH = 4
BATCH, CHUNK, HIDDEN = 6, 10, 18


def expression(length):
    text, depths, depth = "", [], 0
    while len(text) < length:
        ch = random.choice(SYMBOLS)
        new_depth = depth + (ch == "(") - (ch == ")")
        if 0 <= new_depth <= MAX_DEPTH:
            text, depth = text + ch, new_depth
            depths.append(depth)
    return text, depths


def get_batch():
    samples = [expression(40) for _ in range(BATCH)]
    xs = [torch.tensor([SYMBOLS.index(c) for c in text]) for text, _ in samples]
    ys = [torch.tensor(depths) for _, depths in samples]
    return torch.stack(xs), torch.stack(ys)


class DepthRNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(len(SYMBOLS), 8)
        self.lstm = nn.LSTM(8, HIDDEN, batch_first=True)
        self.linear = nn.Linear(HIDDEN, MAX_DEPTH + 1)

    def init_hidden(self):
        self.hidden = (torch.zeros(1, BATCH, HIDDEN), torch.zeros(1, BATCH, HIDDEN))

    def forward(self, x):
        out, self.hidden = self.lstm(self.embed(x), self.hidden)
        return self.linear(out.reshape(-1, HIDDEN))


net = DepthRNN()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.RMSprop(net.parameters(), lr=0.005)

for it in range(3):
    x, y = get_batch()
    net.init_hidden()
    for start in range(0, x.size(1), CHUNK):
        net.hidden = tuple(h.detach() for h in net.hidden)
        output = net(x[:, start : start + CHUNK])
        target = y[:, start : start + CHUNK].reshape(-1)
        loss = criterion(output, target)
        net.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimizer.step()
    print(f"iteration {it}, loss {loss.item():.3f}")
