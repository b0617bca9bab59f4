import random

import torch
import torch.nn as nn

random.seed(1)
torch.manual_seed(1)
PAD, SOS, EOS = 0, 1, 2
SRC_VOCAB, TRG_VOCAB, EMB, HID = 31, 44, 12, 20


def make_batch(size=6):
    src = [torch.randint(3, SRC_VOCAB, (random.randint(4, 9),)) for _ in range(size)]
    trg = [[SOS, *random.choices(range(3, TRG_VOCAB), k=len(s) + 1), EOS] for s in src]
    pad = nn.utils.rnn.pad_sequence
    return pad(src, padding_value=PAD), pad([torch.tensor(t) for t in trg], padding_value=PAD)


class Encoder(nn.Module):
    def __init__(self, input_dim):
        super().__init__()
        self.embedding = nn.Embedding(input_dim, EMB)
        self.gru = nn.GRU(EMB, HID)

    def forward(self, src):
        return self.gru(self.embedding(src))


class Decoder(nn.Module):
    def __init__(self, output_dim):
        super().__init__()
        self.embedding = nn.Embedding(output_dim, EMB)
        self.gru = nn.GRU(EMB, HID)
        self.concat = nn.Linear(HID * 2, HID)
        self.out = nn.Linear(HID, output_dim)

    def forward(self, token, hidden, memory):
        query, hidden = self.gru(self.embedding(token).unsqueeze(0), hidden)
        weights = (query * memory).sum(2).softmax(0)
        context = (weights.unsqueeze(2) * memory).sum(0)
        joined = torch.cat((query.squeeze(0), context), 1)
        return self.out(torch.tanh(self.concat(joined))), hidden


encoder, decoder = Encoder(SRC_VOCAB), Decoder(TRG_VOCAB)
enc_opt = torch.optim.Adam(encoder.parameters())
dec_opt = torch.optim.Adam(decoder.parameters())
criterion = nn.CrossEntropyLoss(ignore_index=PAD)


def train_step(src, trg):
    enc_opt.zero_grad()
    dec_opt.zero_grad()
    memory, hidden = encoder(src)
    token, outputs = trg[0], []
    for t in range(1, trg.size(0)):
        logits, hidden = decoder(token, hidden, memory)
        outputs.append(logits)
        token = trg[t] if random.random() < 0.5 else logits.argmax(1)
    loss = criterion(torch.cat(outputs), trg[1:].reshape(-1))
    loss.backward()
    enc_opt.step()
    dec_opt.step()
    return loss.item()


for _ in range(4):
    print(train_step(*make_batch()))
