import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(11)
MORSE = {"a": ".-", "e": ".", "h": "....", "n": "-.", "o": "---", "s": "...", "t": "-"}
WORDS = ["sea", "stone", "hat", "note", "ten", "ashes", "to", "oath"]
PAD, SOS, EOS = 0, 1, 2
src_vocab = {ch: i + 3 for i, ch in enumerate(".- ")}
tgt_vocab = {ch: i + 3 for i, ch in enumerate(MORSE)}
SRC_SIZE = len(src_vocab) + 3
TGT_SIZE = len(tgt_vocab) + 3


def to_pair(word):
    code = " ".join(MORSE[ch] for ch in word)
    src = torch.tensor([src_vocab[ch] for ch in code])
    return src, torch.tensor([SOS, *(tgt_vocab[ch] for ch in word), EOS])


def collate_fn(batch):
    src, tgt = zip(*batch, strict=True)
    return pad_sequence(src, True, PAD), pad_sequence(tgt, True, PAD)


class Seq2Seq(nn.Module):
    def __init__(self, src_size, tgt_size, d_model=16, max_len=32):
        super().__init__()
        self.src_emb = nn.Embedding(src_size, d_model)
        self.tgt_emb = nn.Embedding(tgt_size, d_model)
        self.pos_emb = nn.Embedding(max_len, d_model)
        self.transformer = nn.Transformer(d_model, 2, 1, 1, 32, batch_first=True)
        self.generator = nn.Linear(d_model, tgt_size)

    def forward(self, src, tgt):
        src = self.src_emb(src) + self.pos_emb(torch.arange(src.size(1)))
        tgt = self.tgt_emb(tgt) + self.pos_emb(torch.arange(tgt.size(1)))
        mask = nn.Transformer.generate_square_subsequent_mask(tgt.size(1))
        return self.generator(self.transformer(src, tgt, tgt_mask=mask))


loader = DataLoader([to_pair(w) for w in WORDS], batch_size=4, collate_fn=collate_fn)
model = Seq2Seq(SRC_SIZE, TGT_SIZE)
criterion = nn.CrossEntropyLoss(ignore_index=PAD)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)

for src, tgt in loader:
    output = model(src, tgt[:, :-1])
    loss = criterion(output.flatten(0, 1), tgt[:, 1:].flatten())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(loss.item())
