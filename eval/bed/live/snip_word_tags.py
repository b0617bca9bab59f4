import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(15)
data = [("the cat sat", "D N V"), ("dogs bark", "N V"), ("a bird ate the seed", "D N V D N")]
vocab = {"<pad>": 0, "<unk>": 1}
for sentence, _ in data:
    for word in sentence.split():
        vocab.setdefault(word, len(vocab))
tag_to_ix = {"D": 0, "N": 1, "V": 2}
samples = [
    (torch.tensor([vocab[w] for w in s.split()]), torch.tensor([tag_to_ix[k] for k in t.split()]))
    for s, t in data
]


def collate(batch):
    xs = pad_sequence([b[0] for b in batch], batch_first=True)
    ys = pad_sequence([b[1] for b in batch], batch_first=True, padding_value=-1)
    return xs, ys


embed = nn.Embedding(len(vocab), 8)
gru = nn.GRU(8, 12, batch_first=True)
hidden2tag = nn.Linear(12, len(tag_to_ix))
criterion = nn.CrossEntropyLoss(ignore_index=-1)
for x, y in DataLoader(samples, batch_size=3, collate_fn=collate):
    scores = hidden2tag(gru(embed(x))[0])
    criterion(scores.permute(0, 2, 1), y).backward()

new = torch.tensor([[vocab.get(w, 1) for w in ["the", "horse", "sat"]]])
print(hidden2tag(gru(embed(new))[0]).argmax(-1))
