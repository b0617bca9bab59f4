import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(5)
TRAIN = [
    ("etxea handia da", "NOUN ADJ AUX"),
    ("gu mendira goaz gaur", "PRON NOUN VERB ADV"),
    ("katu beltza lo dago orain", "NOUN ADJ NOUN VERB ADV"),
    ("ni nator", "PRON VERB"),
] * 3
vocab, tagset = {"<pad>": 0, "<unk>": 1}, {}
for sentence, tags in TRAIN:
    for word, tag in zip(sentence.split(), tags.split(), strict=True):
        vocab.setdefault(word, len(vocab))
        tagset.setdefault(tag, len(tagset))


def encode(sentence):
    words = sentence.split()
    ids = torch.tensor([vocab.get(w, 1) for w in words])
    chars = torch.tensor([[ord(c) for c in w.ljust(9)] for w in words])
    return ids, chars


def collate(batch):
    ids, chars = zip(*(encode(s) for s, _ in batch), strict=True)
    tags = [torch.tensor([tagset[t] for t in ts.split()]) for _, ts in batch]
    ids = pad_sequence(ids, batch_first=True)
    chars = pad_sequence(chars, batch_first=True)
    tags = pad_sequence(tags, batch_first=True, padding_value=-1)
    return ids, chars, tags


class Tagger(nn.Module):
    def __init__(self, n_words, n_tags, hidden=18):
        super().__init__()
        self.word_emb = nn.Embedding(n_words, 16, padding_idx=0)
        self.char_emb = nn.Embedding(128, 7)
        self.char_cnn = nn.Conv1d(7, 10, 3, padding=1)
        self.lstm = nn.LSTM(26, hidden, batch_first=True, bidirectional=True)
        self.hidden2tag = nn.Linear(2 * hidden, n_tags)

    def forward(self, ids, chars):
        c = self.char_emb(chars.flatten(0, 1)).transpose(1, 2)
        c = self.char_cnn(c).amax(2).view(*ids.shape, -1)
        out, _ = self.lstm(torch.cat([self.word_emb(ids), c], -1))
        return self.hidden2tag(out)


model = Tagger(len(vocab), len(tagset))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for ids, chars, tags in DataLoader(TRAIN, batch_size=4, collate_fn=collate):
    scores = model(ids, chars)
    loss = F.cross_entropy(scores.transpose(1, 2), tags, ignore_index=-1)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

ids, chars = encode("txakurra dator gaur")
print(model(ids[None], chars[None]).argmax(-1))
