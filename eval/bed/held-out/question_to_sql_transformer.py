import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(4)
PAD, BOS, EOS = 0, 1, 2
EXAMPLES = [
    ("list users", "select * from users"),
    ("count users", "select count ( * ) from users"),
    ("list paid orders", "select * from orders where paid = 1"),
    ("count orders", "select count ( id ) from orders"),
    ("newest users", "select name from users order by joined desc limit 5"),
    ("count paid orders", "select count ( * ) from orders where paid = 1"),
]


def build_vocab(sentences):
    return ["<pad>", "<bos>", "<eos>", *sorted({w for s in sentences for w in s.split()})]


def numericalize(sentence, vocab):
    return torch.tensor([BOS] + [vocab.index(w) for w in sentence.split()] + [EOS])


def collate_fn(batch):
    src, tgt = [pair[0] for pair in batch], [pair[1] for pair in batch]
    return pad_sequence(src, True, PAD), pad_sequence(tgt, True, PAD)


class Text2SQL(nn.Module):
    def __init__(self, src_size, tgt_size, d_model=16, max_len=20):
        super().__init__()
        self.src_embed = nn.Embedding(src_size, d_model)
        self.tgt_embed = nn.Embedding(tgt_size, d_model)
        self.positions = nn.Embedding(max_len, d_model)
        self.mixer = nn.Conv1d(d_model, d_model, 3, padding=1)
        self.transformer = nn.Transformer(d_model, 2, 1, 1, 32, batch_first=True)
        self.generator = nn.Linear(d_model, tgt_size)

    def add_positions(self, x):
        return x + self.positions(torch.arange(x.size(1)))

    def forward(self, src, tgt):
        src = self.add_positions(self.src_embed(src))
        src = src + self.mixer(src.transpose(1, 2)).transpose(1, 2)
        tgt = self.add_positions(self.tgt_embed(tgt))
        mask = self.transformer.generate_square_subsequent_mask(tgt.size(1))
        return self.generator(self.transformer(src, tgt, tgt_mask=mask))


questions, queries = [q for q, _ in EXAMPLES], [s for _, s in EXAMPLES]
src_vocab, tgt_vocab = build_vocab(questions), build_vocab(queries)
dataset = [(numericalize(q, src_vocab), numericalize(s, tgt_vocab)) for q, s in EXAMPLES]
loader = DataLoader(dataset, batch_size=3, collate_fn=collate_fn)
model = Text2SQL(len(src_vocab), len(tgt_vocab))
criterion = nn.CrossEntropyLoss(ignore_index=PAD)
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)

for epoch in range(2):
    for src, tgt in loader:
        logits = model(src, tgt[:, :-1])
        loss = criterion(logits.reshape(-1, logits.size(-1)), tgt[:, 1:].reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"Epoch {epoch + 1}, loss {loss.item():.3f}")
