import torch
import torch.nn as nn

torch.manual_seed(5)
text = "we walked down to the water and waited for the ferry, but it was late. " * 3
chars = sorted(set(text))
data = torch.tensor([chars.index(c) for c in text])[:200].view(4, 50)


class CharRNN(nn.Module):
    def __init__(self, n_chars, n_hidden):
        super().__init__()
        self.encoder = nn.Embedding(n_chars, 8)
        self.lstm = nn.LSTM(8, n_hidden, batch_first=True)
        self.decoder = nn.Linear(n_hidden, n_chars)

    def forward(self, x, state):
        out, state = self.lstm(self.encoder(x), state)
        return self.decoder(out), state


rnn = CharRNN(len(chars), 16)
opt = torch.optim.Adam(rnn.parameters())
state = None
for i in range(0, 36, 12):
    inputs, targets = data[:, i : i + 12], data[:, i + 1 : i + 13]
    output, state = rnn(inputs, state)
    state = tuple(s.detach() for s in state)
    loss = nn.CrossEntropyLoss()(output.reshape(-1, output.size(-1)), targets.reshape(-1))
    opt.zero_grad()
    loss.backward()
    opt.step()
