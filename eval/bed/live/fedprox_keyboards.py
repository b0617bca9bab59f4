"""Next-character prediction across phones with FedProx."""

from copy import deepcopy

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(0)
PHONES = [
    "see me at the station at ten and then a tea near the sea",
    "quick question: would you fix my bike by july? very urgent",
    "happy birthday to you, we will bring pizza and a big cake",
]
SEQ, MU = 8, 0.01
letters = sorted(set("".join(PHONES)))
stoi = {c: i for i, c in enumerate(letters)}


def windows(text):
    ids = torch.tensor([stoi[c] for c in text])
    starts = range(0, len(ids) - SEQ, 4)
    return [(ids[i : i + SEQ], ids[i + SEQ]) for i in starts]


class CharLSTM(nn.Module):
    def __init__(self, vocab):
        super().__init__()
        self.embed = nn.Embedding(vocab, 8)
        self.lstm = nn.LSTM(8, 20, batch_first=True)
        self.fc = nn.Linear(20, vocab)

    def forward(self, x, state=None):
        out, state = self.lstm(self.embed(x), state)
        return self.fc(out[:, -1]), state


def proximal(local, shared):
    pairs = zip(local.parameters(), shared.parameters(), strict=True)
    return sum((w - w0.detach()).pow(2).sum() for w, w0 in pairs)


def local_update(shared, text):
    local = deepcopy(shared)
    opt = torch.optim.SGD(local.parameters(), lr=0.3)
    state = None
    for x, y in DataLoader(windows(text), batch_size=4, drop_last=True):
        logits, state = local(x, state)
        state = tuple(s.detach() for s in state)
        loss = F.cross_entropy(logits, y) + MU / 2 * proximal(local, shared)
        opt.zero_grad()
        loss.backward()
        opt.step()
    return local


global_model = CharLSTM(len(letters))
for _ in range(2):
    trained = [local_update(global_model, text) for text in PHONES]
    for name, p in global_model.named_parameters():
        p.data = sum(m.state_dict()[name] for m in trained) / len(trained)
print("done")
