import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence

torch.manual_seed(6)
pairs = [
    ("bore da", "good morning to you"),
    ("mae hi yn oer", "it is very cold today"),
    ("nos da", "have a good night"),
    ("mae hi yn braf", "the weather is fine"),
]
SRC = ["<pad>", "<s>", "</s>", *sorted({w for s, _ in pairs for w in s.split()})]
TRG = ["<pad>", "<s>", "</s>", *sorted({w for _, t in pairs for w in t.split()})]
EMB, HID = 10, 16


def to_batch(sentences, vocab):
    rows = [torch.tensor([1, *map(vocab.index, s.split()), 2]) for s in sentences]
    return pad_sequence(rows, batch_first=True)


class Encoder(nn.Module):
    def __init__(self, input_dim):
        super().__init__()
        self.embedding = nn.Embedding(input_dim, EMB)
        self.gru = nn.GRU(EMB, HID, batch_first=True)

    def forward(self, src):
        outputs, hidden = self.gru(self.embedding(src))
        return outputs, hidden[0]


class Decoder(nn.Module):
    def __init__(self, output_dim):
        super().__init__()
        self.embed = nn.Embedding(output_dim, EMB)
        self.attn = nn.Linear(HID * 2, 1)
        self.cell = nn.GRUCell(EMB + HID, HID)
        self.fc_out = nn.Linear(HID * 2, output_dim)

    def forward(self, token, hidden, memory):
        query = hidden.unsqueeze(1).expand_as(memory)
        weights = self.attn(torch.cat((query, memory), dim=2)).softmax(1)
        context = (weights * memory).sum(1)
        hidden = self.cell(torch.cat((self.embed(token), context), 1), hidden)
        return self.fc_out(torch.cat((hidden, context), 1)), hidden


encoder, decoder = Encoder(len(SRC)), Decoder(len(TRG))
optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])
criterion = nn.CrossEntropyLoss(ignore_index=0)
src, trg = to_batch([s for s, _ in pairs], SRC), to_batch([t for _, t in pairs], TRG)

for step in range(3):
    optimizer.zero_grad()
    memory, hidden = encoder(src)
    outputs = []
    for t in range(trg.size(1) - 1):
        prediction, hidden = decoder(trg[:, t], hidden, memory)
        outputs.append(prediction)
    outputs = torch.stack(outputs, dim=1)
    loss = criterion(outputs.flatten(0, 1), trg[:, 1:].reshape(-1))
    loss.backward()
    optimizer.step()
    print(step, loss.item())
