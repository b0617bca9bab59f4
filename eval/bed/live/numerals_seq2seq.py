import random

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence

random.seed(2)
torch.manual_seed(2)
NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SRC = ["<pad>", *"0123456789"]
TRG = ["<pad>", "<sos>", "<eos>", " ", *sorted(set("".join(NAMES)))]
EMB, HID = 12, 20


def make_batch(size):
    numbers = [str(random.randint(1, 400)) for _ in range(size)]
    spelled = [["<sos>", *" ".join(NAMES[int(d)] for d in n), "<eos>"] for n in numbers]
    src = [torch.tensor([SRC.index(d) for d in n]) for n in numbers]
    trg = [torch.tensor([TRG.index(c) for c in s]) for s in spelled]
    return pad_sequence(src), pad_sequence(trg)


class Encoder(nn.Module):
    def __init__(self, input_dim):
        super().__init__()
        self.embedding = nn.Embedding(input_dim, EMB)
        self.rnn = nn.GRU(EMB, HID)

    def forward(self, src):
        return self.rnn(self.embedding(src))


class Decoder(nn.Module):
    def __init__(self, output_dim):
        super().__init__()
        self.embedding = nn.Embedding(output_dim, EMB)
        self.attn = nn.Linear(HID * 2, 1)
        self.rnn = nn.GRU(EMB + HID, HID)
        self.fc_out = nn.Linear(HID * 2 + EMB, output_dim)

    def forward(self, token, hidden, memory):
        embedded = self.embedding(token).unsqueeze(0)
        energy = self.attn(torch.cat((hidden.expand(len(memory), -1, -1), memory), 2))
        context = (energy.softmax(0) * memory).sum(0, keepdim=True)
        output, hidden = self.rnn(torch.cat((embedded, context), 2), hidden)
        return self.fc_out(torch.cat((output, context, embedded), 2))[0], hidden


encoder, decoder = Encoder(len(SRC)), Decoder(len(TRG))
enc_opt = torch.optim.Adam(encoder.parameters())
dec_opt = torch.optim.Adam(decoder.parameters())
for it in range(3):
    src, trg = make_batch(6)
    enc_opt.zero_grad()
    dec_opt.zero_grad()
    memory, hidden = encoder(src)
    token, outputs = trg[0], []
    for t in range(1, len(trg)):
        prediction, hidden = decoder(token, hidden, memory)
        outputs.append(prediction)
        token = trg[t] if random.random() < 0.5 else prediction.argmax(1)
    loss = F.cross_entropy(torch.cat(outputs), trg[1:].reshape(-1), ignore_index=0)
    loss.backward()
    enc_opt.step()
    dec_opt.step()
    print(it, loss.item())
