import random

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(1)
torch.manual_seed(1)
LEXICON = {"the": "B-NP", "a": "B-NP", "farmer": "I-NP", "goat": "I-NP", "has": "B-VP"}
LEXICON |= {"chased": "I-VP", "near": "B-PP", "and": "O"}
sentences = [random.choices(list(LEXICON), k=random.randint(4, 9)) for _ in range(16)]
word_to_ix = {w: i for i, w in enumerate(["<pad>", "<unk>", *LEXICON])}
char_to_ix = {c: i for i, c in enumerate(["<pad>", *"abcdefghijklmnopqrstuvwxyz"])}
tag_to_ix = {t: i for i, t in enumerate(sorted(set(LEXICON.values())))}
WORD_DIM, CHAR_DIM, CHAR_FILTERS, HIDDEN, WORD_LEN = 16, 10, 12, 20, 7


def encode(sentence):
    words = torch.tensor([word_to_ix.get(w, 1) for w in sentence])
    spelled = [torch.tensor([char_to_ix[c] for c in w]) for w in sentence]
    spelled = [nn.functional.pad(s, (0, WORD_LEN - len(s))) for s in spelled]
    tags = torch.tensor([tag_to_ix[LEXICON.get(w, "O")] for w in sentence])
    return words, torch.stack(spelled), tags


def collate(batch):
    words, chars, tags = zip(*batch, strict=True)
    return (
        pad_sequence(words, batch_first=True),
        pad_sequence(chars, batch_first=True),
        pad_sequence(tags, batch_first=True, padding_value=-1),
    )


class Chunker(nn.Module):
    def __init__(self):
        super().__init__()
        self.word_embeds = nn.Embedding(len(word_to_ix), WORD_DIM)
        self.char_embeds = nn.Embedding(len(char_to_ix), CHAR_DIM)
        self.char_cnn = nn.Conv1d(CHAR_DIM, CHAR_FILTERS, 3, padding=1)
        self.lstm = nn.LSTM(WORD_DIM + CHAR_FILTERS, HIDDEN, batch_first=True, bidirectional=True)
        self.hidden2tag = nn.Linear(HIDDEN * 2, len(tag_to_ix))

    def forward(self, words, chars):
        batch, steps = words.shape
        c = self.char_embeds(chars.flatten(0, 1)).permute(0, 2, 1)
        c = self.char_cnn(c).max(dim=2).values.view(batch, steps, -1)
        out, _ = self.lstm(torch.cat([self.word_embeds(words), c], dim=2))
        return self.hidden2tag(out)


loader = DataLoader([encode(s) for s in sentences], batch_size=4, collate_fn=collate)
model = Chunker()
loss_function = nn.CrossEntropyLoss(ignore_index=-1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for _ in range(2):
    for words, chars, tags in loader:
        model.zero_grad()
        scores = model(words, chars)
        loss = loss_function(scores.view(-1, len(tag_to_ix)), tags.view(-1))
        loss.backward()
        optimizer.step()

with torch.no_grad():
    words, chars, _ = collate([encode(["the", "wolf", "has", "chased", "a", "goat"])])
    print(model(words, chars).argmax(-1))
