from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

FIELDS = ["O", "VENDOR", "DATE", "TOTAL"]
LINES = [
    ("acme ltd invoice 4 may", "VENDOR VENDOR O DATE DATE"),
    ("total due 120", "O O TOTAL"),
    ("issued 9 june by globex for 75", "O DATE DATE O VENDOR O TOTAL"),
    ("initech owes 300 net", "VENDOR O TOTAL O"),
]


@dataclass
class ExtractorConfig:
    emb_dim: int = 10
    hidden: int = 14
    grid: int = 100
    page_width: int = 620
    label_pad: int = -100


class FieldTagger(nn.Module):
    def __init__(self, cfg, n_words):
        super().__init__()
        self.words = nn.Embedding(n_words, cfg.emb_dim, padding_idx=0)
        self.columns = nn.Embedding(cfg.grid, cfg.emb_dim)
        self.lstm = nn.LSTM(cfg.emb_dim, cfg.hidden, batch_first=True, bidirectional=True)
        self.out = nn.Linear(cfg.hidden * 2, len(FIELDS))

    def forward(self, words, columns):
        states, _ = self.lstm(self.words(words) + self.columns(columns))
        return self.out(states)


class Extractor:
    def __init__(self, cfg, lines):
        self.cfg = cfg
        self.vocab = {"<pad>": 0, "<unk>": 1}
        for text, _ in lines:
            for word in text.split():
                self.vocab.setdefault(word, len(self.vocab))
        self.model = FieldTagger(cfg, len(self.vocab))

    def featurize(self, text):
        words = torch.tensor([self.vocab.get(w, 1) for w in text.split()])
        left = torch.arange(len(words)) * 80
        return words, left * self.cfg.grid // self.cfg.page_width

    def collate(self, rows):
        words, columns, tags = zip(*rows, strict=True)
        tags = pad_sequence(tags, batch_first=True, padding_value=self.cfg.label_pad)
        return pad_sequence(words, batch_first=True), pad_sequence(columns, batch_first=True), tags

    def fit(self, lines):
        rows = [
            (*self.featurize(text), torch.tensor([FIELDS.index(t) for t in tags.split()]))
            for text, tags in lines
        ]
        criterion, optimizer = nn.CrossEntropyLoss(), torch.optim.Adam(self.model.parameters())
        for words, columns, tags in DataLoader(rows, batch_size=2, collate_fn=self.collate):
            logits = self.model(words, columns)
            loss = criterion(logits.view(-1, len(FIELDS)), tags.view(-1))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    def extract(self, text):
        return [FIELDS[i] for i in self.model(*self.featurize(text)).argmax(-1)]


torch.manual_seed(6)
extractor = Extractor(ExtractorConfig(), LINES)
extractor.fit(LINES)
print(extractor.extract("hooli invoice total 99"))
