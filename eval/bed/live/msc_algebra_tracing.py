# Knowledge tracing on the logs of the algebra tutor, with a head for the hint level
import random

import torch
from torch.nn import LSTM, Embedding, Linear, Module
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(3)
torch.manual_seed(3)
SKILLS = [101, 102, 105, 210, 211, 340, 341, 342, 400]
logs = [
    [(random.choice(SKILLS), random.randint(0, 1), random.randint(0, 3)) for _ in range(n)]
    for n in (14, 9, 17, 11, 20, 8, 13, 16)
]
q2idx = {q: i for i, q in enumerate(SKILLS)}
num_q = len(q2idx)
students = [torch.tensor([(q2idx[q], r, hint) for q, r, hint in log]) for log in logs]


def collate_fn(batch):
    return pad_sequence(batch, batch_first=True, padding_value=-1)


class DKT(Module):
    def __init__(self, num_q, emb_size, hidden_size, num_hints):
        super().__init__()
        self.num_q = num_q
        self.interaction_emb = Embedding(num_q * 2, emb_size)
        self.lstm_layer = LSTM(emb_size, hidden_size, batch_first=True)
        self.out_layer = Linear(hidden_size, num_q)
        self.hint_layer = Linear(hidden_size, num_hints)

    def forward(self, q, r, state=None):
        x = self.interaction_emb(q + self.num_q * r)
        h, state = self.lstm_layer(x, state)
        return self.out_layer(h), self.hint_layer(h), state

    def train_model(self, loader, opt, window=6):
        for batch in loader:
            q, r, hints = batch.unbind(-1)
            mask = q != -1
            q, r = q * mask, r * mask
            state = None
            for t in range(0, q.size(1) - 1, window):
                end = min(t + window, q.size(1) - 1)
                now, nxt = slice(t, end), slice(t + 1, end + 1)
                y, hint_logits, state = self(q[:, now], r[:, now], state)
                m = mask[:, nxt]
                y = y.gather(2, q[:, nxt, None]).squeeze(2)
                loss = binary_cross_entropy_with_logits(y[m], r[:, nxt][m].float())
                loss = loss + cross_entropy(hint_logits[m], hints[:, nxt][m])
                opt.zero_grad()
                loss.backward()
                opt.step()
                state = tuple(s.detach() for s in state)


model = DKT(num_q, emb_size=10, hidden_size=12, num_hints=4)
train_loader = DataLoader(students, batch_size=4, collate_fn=collate_fn)
model.train_model(train_loader, torch.optim.Adam(model.parameters(), 1e-3))
