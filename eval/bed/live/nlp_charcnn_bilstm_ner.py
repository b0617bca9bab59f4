import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

random.seed(6)
torch.manual_seed(6)
LEXICON = {"Anna": "PER", "Oslo": "LOC", "Siemens": "ORG", "visited": "O", "in": "O", "left": "O"}
sentences = [random.choices(list(LEXICON), k=random.randint(4, 7)) for _ in range(8)]
word_ix = {w: i for i, w in enumerate(LEXICON)}
char_ix = {c: i for i, c in enumerate(["<pad>", *sorted(set("".join(LEXICON)))])}
tag_ix = {t: i for i, t in enumerate(sorted(set(LEXICON.values())))}


def prepare(sentence):
    words = torch.tensor([word_ix[w] for w in sentence])
    spellings = [torch.tensor([char_ix[c] for c in w]) for w in sentence]
    chars = pad_sequence(spellings, batch_first=True)
    tags = torch.tensor([tag_ix[LEXICON[w]] for w in sentence])
    return words, chars, tags


class Tagger(nn.Module):
    def __init__(self, n_words, n_chars, n_tags, word_dim=14, char_dim=9, filters=11, hidden=16):
        super().__init__()
        self.word_emb = nn.Embedding(n_words, word_dim)
        self.char_emb = nn.Embedding(n_chars, char_dim, padding_idx=0)
        self.char_cnn = nn.Conv1d(char_dim, filters, 3, padding=1)
        self.lstm = nn.LSTM(word_dim + filters, hidden, bidirectional=True, batch_first=True)
        self.hidden2tag = nn.Linear(hidden * 2, n_tags)

    def forward(self, words, chars):
        letters = self.char_emb(chars).transpose(1, 2)
        shapes = self.char_cnn(letters).amax(dim=2)
        x = torch.cat([self.word_emb(words), shapes], dim=1)
        out, _ = self.lstm(x.unsqueeze(0))
        return self.hidden2tag(out.squeeze(0))


tagger = Tagger(len(word_ix), len(char_ix), len(tag_ix))
optimizer = torch.optim.SGD(tagger.parameters(), lr=0.05)
loss_function = nn.CrossEntropyLoss()

for _ in range(2):
    for sentence in sentences:
        words, chars, tags = prepare(sentence)
        tagger.zero_grad()
        scores = tagger(words, chars)
        loss = loss_function(scores, tags)
        loss.backward()
        optimizer.step()

with torch.no_grad():
    predictions = [tagger(*prepare(s)[:2]).argmax(1) for s in sentences]
gold = torch.cat([prepare(s)[2] for s in sentences])
print((torch.cat(predictions) == gold).float().mean())
