import string

import torch
import torch.nn as nn

torch.manual_seed(6)
all_letters = string.ascii_letters + " '"
n_letters, n_hidden = len(all_letters), 30
names = {
    "Irish": ["O'Brien", "Walsh", "Byrne"],
    "Italian": ["Rossi", "De Luca", "Ferrari"],
    "Polish": ["Nowak", "Kowalski", "Mazur"],
}
categories = list(names)


def line_to_tensor(line):
    tensor = torch.zeros(len(line), 1, n_letters)
    for i, letter in enumerate(line):
        tensor[i, 0, all_letters.index(letter)] = 1
    return tensor


class RNN(nn.Module):
    def __init__(self, input_size, hidden_size, output_size):
        super().__init__()
        self.i2h = nn.Linear(input_size + hidden_size, hidden_size)
        self.h2o = nn.Linear(hidden_size, output_size)
        self.softmax = nn.LogSoftmax(dim=1)

    def forward(self, letter, hidden):
        hidden = torch.tanh(self.i2h(torch.cat((letter, hidden), 1)))
        return self.softmax(self.h2o(hidden)), hidden


rnn = RNN(n_letters, n_hidden, len(categories))
criterion = nn.NLLLoss()
optimizer = torch.optim.SGD(rnn.parameters(), lr=0.02)
pairs = [(line_to_tensor(n), categories.index(c)) for c in categories for n in names[c]]

for epoch in range(2):
    for line_tensor, category in pairs:
        hidden = torch.zeros(1, n_hidden)
        for letter in line_tensor:
            output, hidden = rnn(letter, hidden)
        loss = criterion(output, torch.tensor([category]))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())

with torch.no_grad():
    state = torch.zeros(1, n_hidden)
    for letter in line_to_tensor("Marino"):
        guess, state = rnn(letter, state)
print(categories[guess.argmax().item()])
