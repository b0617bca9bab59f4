import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(1337)
text = "a small boat left the harbour at dawn, and nobody saw it come back.\n" * 30
chars = sorted(set(text))
stoi = {ch: i for i, ch in enumerate(chars)}
itos = dict(enumerate(chars))
n_chars = len(chars)
data = torch.tensor([stoi[ch] for ch in text])
n_seqs, seq_len, n_hidden = 8, 25, 128


def get_batches(arr):
    arr = arr[: len(arr) // n_seqs * n_seqs].view(n_seqs, -1)
    for n in range(0, 3 * seq_len, seq_len):
        yield arr[:, n : n + seq_len], arr[:, n + 1 : n + seq_len + 1]


class CharRNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(n_chars, n_hidden, num_layers=2, batch_first=True)
        self.decoder = nn.Linear(n_hidden, n_chars)

    def forward(self, ids, hidden):
        x = F.one_hot(ids, n_chars).float()
        r_out, hidden = self.gru(x, hidden)
        return self.decoder(r_out.reshape(-1, n_hidden)), hidden

    def init_hidden(self, n):
        return torch.zeros(2, n, n_hidden)


def sample(net, prime, size=20, temperature=0.8):
    net.eval()
    h = net.init_hidden(1)
    inp = torch.tensor([[stoi[ch] for ch in prime]])
    for _ in range(size):
        out, h = net(inp, h)
        p = F.softmax(out[-1] / temperature, dim=0)
        choice = torch.multinomial(p, 1)
        prime += itos[choice.item()]
        inp = choice.view(1, 1)
    return prime


rnn = CharRNN()
opt = torch.optim.RMSprop(rnn.parameters(), lr=0.002)
state = rnn.init_hidden(n_seqs)
for inputs, targets in get_batches(data):
    state = state.detach()
    output, state = rnn(inputs, state)
    loss = F.cross_entropy(output, targets.reshape(-1))
    opt.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(rnn.parameters(), 5)
    opt.step()

print(sample(rnn, "the "))
