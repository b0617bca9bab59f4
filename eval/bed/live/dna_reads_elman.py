import random

import torch
import torch.nn as nn

random.seed(19)
torch.manual_seed(19)
BASES = "ACGTN"
families = ["promoter", "exon", "intron"]
reads = [
    ("".join(random.choices(BASES, k=random.randint(8, 14))), families[i % 3]) for i in range(6)
]


def read_to_tensor(read):
    tensor = torch.zeros(len(read), 1, len(BASES))
    for i, base in enumerate(read):
        tensor[i, 0, BASES.index(base)] = 1
    return tensor


class RNN(nn.Module):
    def __init__(self, input_size, hidden_size, output_size):
        super().__init__()
        self.hidden_size = hidden_size
        self.i2h = nn.Linear(input_size + hidden_size, hidden_size)
        self.h2o = nn.Linear(hidden_size, output_size)

    def forward(self, x, hidden):
        hidden = torch.tanh(self.i2h(torch.cat((x, hidden), 1)))
        return self.h2o(hidden).log_softmax(1), hidden

    def init_hidden(self):
        return torch.zeros(1, self.hidden_size)


rnn = RNN(len(BASES), 12, len(families))
criterion = nn.NLLLoss()
for read, family in reads:
    hidden = rnn.init_hidden()
    target = torch.tensor([families.index(family)])
    rnn.zero_grad()
    for x in read_to_tensor(read):
        output, hidden = rnn(x, hidden)
    loss = criterion(output, target)
    loss.backward()
    for p in rnn.parameters():
        p.data.add_(p.grad, alpha=-0.05)

traces = []
with torch.no_grad():
    for read, _ in reads:
        hidden, states = rnn.init_hidden(), []
        for x in read_to_tensor(read):
            _, hidden = rnn(x, hidden)
            states.append(hidden)
        traces.append(torch.cat(states).mean(0))
print(torch.stack(traces).std(0))
