import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(11)
torch.manual_seed(11)
PAD, SOS, EOS = 10, 11, 12
NUM_TOKENS = 13


def make_pair():
    digits = [random.randrange(10) for _ in range(random.randint(4, 8))]
    return torch.tensor(digits), torch.tensor([SOS, *sorted(digits), EOS])


def pad_batch(pairs):
    sources, targets = [p[0] for p in pairs], [p[1] for p in pairs]
    src = pad_sequence(sources, padding_value=PAD)
    tgt = pad_sequence(targets, padding_value=PAD)
    return src, tgt


class Sorter(nn.Module):
    def __init__(self, d_model=16, max_len=10):
        super().__init__()
        self.token = nn.Embedding(NUM_TOKENS, d_model)
        self.position = nn.Embedding(max_len, d_model)
        self.transformer = nn.Transformer(d_model, 2, 1, 1, dim_feedforward=32)
        self.generator = nn.Linear(d_model, NUM_TOKENS)

    def embed(self, tokens):
        positions = torch.arange(tokens.size(0)).unsqueeze(1)
        return self.token(tokens) + self.position(positions)

    def forward(self, src, tgt):
        mask = self.transformer.generate_square_subsequent_mask(tgt.size(0))
        out = self.transformer(self.embed(src), self.embed(tgt), tgt_mask=mask)
        return self.generator(out)


def train_loop(model, opt, loss_fn, dataloader):
    model.train()
    total_loss = 0
    for src, tgt in dataloader:
        logits = model(src, tgt[:-1])
        loss = loss_fn(logits.reshape(-1, logits.size(-1)), tgt[1:].reshape(-1))
        opt.zero_grad()
        loss.backward()
        opt.step()
        total_loss += loss.item()
    return total_loss / len(dataloader)


loader = DataLoader([make_pair() for _ in range(21)], batch_size=7, collate_fn=pad_batch)
model = Sorter()
opt = torch.optim.Adam(model.parameters(), lr=1e-3)
loss_fn = nn.CrossEntropyLoss(ignore_index=PAD)
for epoch in range(2):
    print(epoch, train_loop(model, opt, loss_fn, loader))
