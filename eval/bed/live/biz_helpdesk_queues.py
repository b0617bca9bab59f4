from dataclasses import dataclass

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification

TICKETS = [
    ("card was charged twice this month", "billing"),
    ("cannot log in", "access"),
    ("export to csv hangs at ninety percent " * 4, "bug"),
    ("please send the invoice again", "billing"),
    ("reset link for <email> has expired", "access"),
    ("dashboard is blank", "bug"),
]


@dataclass
class Settings:
    max_length: int = 16
    batch_size: int = 3
    lr: float = 5e-4


class WordTokenizer:
    def __init__(self, texts):
        words = sorted({w for text in texts for w in text.split() if w.isalpha()})
        self.vocab = {w: i for i, w in enumerate(["[PAD]", "[UNK]", "[CLS]", *words])}

    def add_tokens(self, tokens):
        for token in tokens:
            self.vocab.setdefault(token, len(self.vocab))

    def __call__(self, text, max_length):
        ids = [2] + [self.vocab.get(w, 1) for w in text.split()]
        ids = ids[:max_length]
        ids = ids + [0] * (max_length - len(ids))
        return torch.tensor(ids)


class QueueClassifier:
    def __init__(self, settings, tickets):
        self.settings = settings
        self.queues = sorted({queue for _, queue in tickets})
        self.tokenizer = WordTokenizer([text for text, _ in tickets])
        config = BertConfig(
            vocab_size=len(self.tokenizer.vocab),
            hidden_size=16,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=32,
            num_labels=len(self.queues),
        )
        self.model = BertForSequenceClassification(config)
        self.tokenizer.add_tokens(["<email>", "<phone>"])
        self.model.resize_token_embeddings(len(self.tokenizer.vocab), mean_resizing=False)
        for name, param in self.model.named_parameters():
            param.requires_grad = name.startswith("classifier")

    def encode(self, text, queue):
        ids = self.tokenizer(text, self.settings.max_length)
        label = torch.tensor(self.queues.index(queue))
        return {"input_ids": ids, "attention_mask": ids.ne(0).long(), "labels": label}

    def fit(self, tickets):
        optimizer = torch.optim.AdamW(self.model.parameters(), lr=self.settings.lr)
        rows = [self.encode(*ticket) for ticket in tickets]
        for batch in DataLoader(rows, batch_size=self.settings.batch_size):
            self.model(**batch).loss.backward()
            optimizer.step()
            optimizer.zero_grad()


torch.manual_seed(2)
QueueClassifier(Settings(), TICKETS).fit(TICKETS)
