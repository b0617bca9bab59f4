"""Graph-based dependency parsing with arc and relation scorers."""

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

torch.manual_seed(13)
# form, part of speech, head, relation
TREES = [
    [("dogs", "NOUN", 2, "nsubj"), ("bark", "VERB", 0, "root")],
    [("the", "DET", 2, "det"), ("cat", "NOUN", 3, "nsubj"), ("sleeps", "VERB", 0, "root")],
    [("eat", "VERB", 0, "root"), ("fish", "NOUN", 1, "obj")],
]
FORMS, POS, RELS = (sorted({tok[i] for t in TREES for tok in t}) for i in (0, 1, 3))


def column(index, table, root, pad):
    rows = [[root] + [table(tok[index]) for tok in tree] for tree in TREES]
    return pad_sequence([torch.tensor(r) for r in rows], batch_first=True, padding_value=pad)


class Parser(nn.Module):
    def __init__(self):
        super().__init__()
        self.word_embed = nn.Embedding(len(FORMS) + 2, 10)
        self.tag_embed = nn.Embedding(len(POS) + 2, 4)
        self.lstm = nn.LSTM(14, 8, batch_first=True, bidirectional=True)
        self.mlp_head, self.mlp_dep = nn.Linear(16, 6), nn.Linear(16, 6)
        self.U = nn.Parameter(torch.randn(7, 6))
        self.rel = nn.Linear(16, len(RELS))

    def forward(self, words, tags):
        x, _ = self.lstm(torch.cat([self.word_embed(words), self.tag_embed(tags)], -1))
        head, dep = self.mlp_head(x).relu(), self.mlp_dep(x).relu()
        dep = torch.cat([dep, torch.ones_like(dep[..., :1])], -1)
        return dep @ self.U @ head.transpose(1, 2), self.rel(x)


words = column(0, lambda w: FORMS.index(w) + 2, root=1, pad=0)
tags = column(1, lambda p: POS.index(p) + 2, root=1, pad=0)
heads = column(2, int, root=-1, pad=-1)
rels = column(3, RELS.index, root=-1, pad=-1)
parser = Parser()
criterion = nn.CrossEntropyLoss(ignore_index=-1)
optimizer = torch.optim.Adam(parser.parameters(), 2e-3)

for _ in range(3):
    optimizer.zero_grad()
    s_arc, s_rel = parser(words, tags)
    mask = words.ne(0)
    arc_loss = criterion(s_arc.flatten(0, 1), heads.flatten())
    rel_loss = criterion(s_rel[mask], rels[mask])
    loss = arc_loss + rel_loss
    loss.backward()
    optimizer.step()
