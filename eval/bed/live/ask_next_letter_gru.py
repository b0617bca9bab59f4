import string

import torch
import torch.nn as nn

torch.manual_seed(12)
text = "It was late, and the harbour lights were going out one by one. " * 3
chars = string.ascii_letters + " ,."
encoded = torch.tensor([chars.index(c) for c in text])
seq_len, batch_size = 10, 4


class CharRNN(nn.Module):
    def __init__(self, input_size, hidden_size, output_size):
        super().__init__()
        self.encoder = nn.Embedding(input_size, hidden_size)
        self.gru = nn.GRU(hidden_size, hidden_size, batch_first=True)
        self.decoder = nn.Linear(hidden_size, output_size)

    def forward(self, x, h):
        out, h = self.gru(self.encoder(x), h)
        return self.decoder(out), h


def get_batch():
    starts = torch.randint(len(encoded) - seq_len, (batch_size,))
    chunk = torch.stack([encoded[i : i + seq_len + 1] for i in starts])
    return chunk[:, :-1], chunk[:, 1:]


rnn = CharRNN(len(chars), 24, len(chars))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(rnn.parameters())
hidden = torch.zeros(1, batch_size, 24)
for _ in range(25):
    x, y = get_batch()
    hidden = hidden.detach()
    output, hidden = rnn(x, hidden)
    loss = criterion(output.reshape(-1, output.size(-1)), y.reshape(-1))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
