import random
import string

import torch
import torch.nn as nn

random.seed(4)
torch.manual_seed(4)
towns = {
    "France": ["Lyon", "Orléans", "Nantes", "Saint-Malo"],
    "Germany": ["Bremen", "Köln", "Ulm", "Bad Ems"],
    "Italy": ["Torino", "Bari", "Perugia", "Lecce"],
    "Poland": ["Gdynia", "Radom", "Opole", "Lublin"],
}
countries = list(towns)
letters = string.ascii_letters + " -"
letter_to_ix = {c: i + 1 for i, c in enumerate(letters)}
data = [(name, countries.index(c)) for c, names in towns.items() for name in names]


def name_to_tensor(name):
    return torch.tensor([letter_to_ix.get(c, 0) for c in name])


class RNN(nn.Module):
    def __init__(self, n_letters, emb_size, hidden_size, output_size):
        super().__init__()
        self.hidden_size = hidden_size
        self.embed = nn.Embedding(n_letters, emb_size)
        self.i2h = nn.Linear(emb_size + hidden_size, hidden_size)
        self.h2o = nn.Linear(hidden_size, output_size)
        self.softmax = nn.LogSoftmax(dim=1)

    def forward(self, letter, hidden):
        combined = torch.cat((self.embed(letter).view(1, -1), hidden), 1)
        hidden = torch.tanh(self.i2h(combined))
        return self.softmax(self.h2o(hidden)), hidden

    def init_hidden(self):
        return torch.zeros(1, self.hidden_size)


rnn = RNN(len(letter_to_ix) + 1, 10, 32, len(countries))
criterion = nn.NLLLoss()
optimizer = torch.optim.SGD(rnn.parameters(), lr=0.005)


def train(examples):
    total = 0
    for name, country in examples:
        hidden = rnn.init_hidden()
        optimizer.zero_grad()
        for letter in name_to_tensor(name):
            output, hidden = rnn(letter, hidden)
        loss = criterion(output, torch.tensor([country]))
        loss.backward()
        optimizer.step()
        total += loss.item()
    return total / len(examples)


for epoch in range(2):
    random.shuffle(data)
    print(epoch, train(data))
