import random

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(4)
torch.manual_seed(4)
PAD, SOS, EOS = 0, 1, 2
SRC_VOCAB, TRG_VOCAB, EMB, HID = 20, 33, 10, 16


def word(vocab):
    return torch.tensor([SOS, *random.choices(range(3, vocab), k=random.randint(3, 7)), EOS])


def pad_batch(batch):
    return [pad_sequence(list(side), padding_value=PAD) for side in zip(*batch, strict=True)]


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(TRG_VOCAB, EMB)
        self.cell = nn.GRUCell(EMB, HID)
        self.out = nn.Linear(2 * HID, TRG_VOCAB)

    def forward(self, token, hidden, memory):
        hidden = self.cell(self.embedding(token), hidden)
        weights = (memory * hidden).sum(2).softmax(0)
        context = (weights.unsqueeze(2) * memory).sum(0)
        return self.out(torch.cat([hidden, context], 1)), hidden


class Seq2Seq(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(SRC_VOCAB, EMB)
        self.encoder = nn.GRU(EMB, HID)
        self.decoder = Decoder()

    def forward(self, src, trg):
        memory, hidden = self.encoder(self.embedding(src))
        hidden, outputs = hidden[0], []
        for token in trg[:-1]:
            logits, hidden = self.decoder(token, hidden, memory)
            outputs.append(logits)
        return torch.stack(outputs)


pairs = [(word(SRC_VOCAB), word(TRG_VOCAB)) for _ in range(12)]
loader = DataLoader(pairs, batch_size=4, collate_fn=pad_batch)
model = Seq2Seq()
optimizer = torch.optim.Adam(model.parameters())
for src, trg in loader:
    optimizer.zero_grad()
    output = model(src, trg)
    loss = F.cross_entropy(output.flatten(0, 1), trg[1:].flatten(), ignore_index=PAD)
    loss.backward()
    optimizer.step()
    print(loss.item())
