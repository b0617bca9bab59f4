import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(8)
DATA = [
    ("Take two aspirin daily", "O B-DOSE B-DRUG O"),
    ("She stopped folic acid in May", "O O B-DRUG I-DRUG O O"),
    ("Ibuprofen 200 mg helped", "B-DRUG B-DOSE I-DOSE O"),
]
MAX_WORDS, MAX_CHARS = 8, 11
words = {"<pad>": 0, "<unk>": 1}
tags = {}
for sentence, labels in DATA:
    for w, t in zip(sentence.split(), labels.split(), strict=True):
        words.setdefault(w, len(words))
        tags.setdefault(t, len(tags))


def pad(seq, n, value=0):
    return seq + [value] * (n - len(seq))


def encode(sentence):
    tokens = sentence.split()
    word_ids = pad([words.get(w, 1) for w in tokens], MAX_WORDS)
    char_ids = [pad([min(ord(c), 127) for c in w], MAX_CHARS) for w in pad(tokens, MAX_WORDS, "")]
    return torch.tensor(word_ids), torch.tensor(char_ids)


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.word_emb = nn.Embedding(len(words), 12)
        self.char_emb = nn.Embedding(128, 6)
        self.char_cnn = nn.Conv1d(6, 9, 3, padding=1)
        self.lstm = nn.LSTM(21, 10, batch_first=True, bidirectional=True)
        self.hidden2tag = nn.Linear(20, len(tags))

    def forward(self, word_ids, char_ids):
        chars = self.char_emb(char_ids.flatten(0, 1))
        chars = self.char_cnn(chars.permute(0, 2, 1)).amax(2).view(*word_ids.shape, -1)
        out, _ = self.lstm(torch.cat([self.word_emb(word_ids), chars], -1))
        return self.hidden2tag(out)


examples = []
for sentence, labels in DATA:
    y = pad([tags[t] for t in labels.split()], MAX_WORDS, -100)
    examples.append((*encode(sentence), torch.tensor(y)))
model = Tagger()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for _ in range(2):
    for word_ids, char_ids, gold in torch.utils.data.DataLoader(examples, batch_size=3):
        model.zero_grad()
        scores = model(word_ids, char_ids)
        loss = F.cross_entropy(scores.view(-1, scores.size(-1)), gold.view(-1))
        loss.backward()
        optimizer.step()

w, c = encode("Give naproxen at the café")
print(model(w[None], c[None]).argmax(-1))
