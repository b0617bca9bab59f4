import random

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(1)
torch.manual_seed(1)
NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
PAD, SOS, EOS = 0, 1, 2
HIDDEN = 24

pairs = []
for _ in range(12):
    a, b = random.randint(0, 99), random.randint(0, 99)
    pairs.append((f"{a}+{b}", " ".join(NAMES[int(d)] for d in str(a + b))))
src_vocab = {c: i + 3 for i, c in enumerate(sorted({c for q, _ in pairs for c in q}))}
trg_vocab = {c: i + 3 for i, c in enumerate(sorted({c for _, s in pairs for c in s}))}
INPUT_DIM = len(src_vocab) + 3
OUTPUT_DIM = len(trg_vocab) + 3


def to_batch(texts, vocab):
    rows = [torch.tensor([SOS] + [vocab[c] for c in text] + [EOS]) for text in texts]
    return nn.utils.rnn.pad_sequence(rows, padding_value=PAD)


class Encoder(nn.Module):
    def __init__(self, input_dim):
        super().__init__()
        self.embedding = nn.Embedding(input_dim, 10)
        self.gru = nn.GRU(10, HIDDEN)

    def forward(self, src):
        return self.gru(self.embedding(src))


class Decoder(nn.Module):
    def __init__(self, output_dim):
        super().__init__()
        self.embedding = nn.Embedding(output_dim, 12)
        self.gru = nn.GRU(12, HIDDEN)
        self.out = nn.Linear(HIDDEN * 2, output_dim)

    def forward(self, token, hidden, memory):
        state, hidden = self.gru(self.embedding(token.unsqueeze(0)), hidden)
        weights = F.softmax((memory * state).sum(2, keepdim=True), dim=0)
        context = (weights * memory).sum(0)
        return self.out(torch.cat([state[0], context], dim=1)), hidden


encoder = Encoder(INPUT_DIM)
decoder = Decoder(OUTPUT_DIM)
optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])
criterion = nn.CrossEntropyLoss(ignore_index=PAD)


def train_step(src, trg):
    optimizer.zero_grad()
    memory, hidden = encoder(src)
    loss = 0
    for t in range(1, trg.size(0)):
        output, hidden = decoder(trg[t - 1], hidden, memory)
        loss += criterion(output, trg[t])
    loss.backward()
    optimizer.step()
    return loss.item() / trg.size(0)


for start in range(0, len(pairs), 4):
    chunk = pairs[start : start + 4]
    questions, answers = [q for q, _ in chunk], [s for _, s in chunk]
    print(train_step(to_batch(questions, src_vocab), to_batch(answers, trg_vocab)))
