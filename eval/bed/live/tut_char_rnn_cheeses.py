import random
import string

import torch
import torch.nn as nn

random.seed(3)
torch.manual_seed(3)
category_lines = {
    "France": ["brie", "roquefort", "comte", "morbier"],
    "Italy": ["asiago", "pecorino", "taleggio"],
    "Spain": ["manchego", "mahon", "tetilla"],
    "England": ["stilton", "red leicester", "cheddar"],
}
all_categories = list(category_lines)
all_letters = string.ascii_lowercase + " '-"
n_letters, n_hidden = len(all_letters), 32


def line_to_tensor(line):
    tensor = torch.zeros(len(line), 1, len(all_letters))
    for position, letter in enumerate(line):
        tensor[position, 0, all_letters.find(letter)] = 1
    return tensor


class RNN(nn.Module):
    def __init__(self, input_size, hidden_size, output_size):
        super().__init__()
        self.hidden_size = hidden_size
        self.i2h = nn.Linear(input_size + hidden_size, hidden_size)
        self.h2o = nn.Linear(hidden_size, output_size)

    def forward(self, letter, hidden):
        hidden = torch.tanh(self.i2h(torch.cat((letter, hidden), 1)))
        return self.h2o(hidden).log_softmax(1), hidden

    def init_hidden(self):
        return torch.zeros(1, self.hidden_size)


rnn = RNN(n_letters, n_hidden, len(all_categories))
criterion = nn.NLLLoss()
optimizer = torch.optim.SGD(rnn.parameters(), lr=0.005)
examples = [(line, cat) for cat, lines in category_lines.items() for line in lines]

for epoch in range(2):
    random.shuffle(examples)
    current_loss = 0
    for line, category in examples:
        category_tensor = torch.tensor([all_categories.index(category)])
        line_tensor = line_to_tensor(line)
        hidden = rnn.init_hidden()
        optimizer.zero_grad()
        for letter in line_tensor:
            output, hidden = rnn(letter, hidden)
        loss = criterion(output, category_tensor)
        loss.backward()
        optimizer.step()
        current_loss += loss.item()
    print(epoch, current_loss / len(examples))

with torch.no_grad():
    batch = nn.utils.rnn.pad_sequence([line_to_tensor(n)[:, 0] for n in ["fontina", "cantal"]])
    state = torch.zeros(2, n_hidden)
    for step in batch:
        guess, state = rnn(step, state)
print([all_categories[i] for i in guess.argmax(1)])
