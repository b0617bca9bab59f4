import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import BertConfig, BertModel

torch.manual_seed(42)
rows = [
    ("a man rides a red bike", "a man is outside", "entailment"),
    ("two dogs run", "the dogs sleep", "contradiction"),
    ("a girl reads a book in the park", "she likes the book", "neutral"),
    ("the cook cuts onions", "someone is cooking", "entailment"),
    ("a boy swims", "a boy sits at home", "contradiction"),
    ("people wait for a bus", "the bus is late", "neutral"),
]
label_map = {"entailment": 0, "neutral": 1, "contradiction": 2}
words = sorted({w for p, h, _ in rows for w in f"{p} {h}".split()})
vocab = {w: i for i, w in enumerate(["[PAD]", "[CLS]", "[SEP]", *words])}
MAX_LEN = 16


def encode(premise, hypothesis, label):
    first = ["[CLS]", *premise.split(), "[SEP]"]
    second = [*hypothesis.split(), "[SEP]"]
    ids = [vocab[w] for w in first + second]
    pad = [0] * (MAX_LEN - len(ids))
    return {
        "input_ids": torch.tensor(ids + pad),
        "token_type_ids": torch.tensor([0] * len(first) + [1] * len(second) + pad),
        "attention_mask": torch.tensor([1] * len(ids) + pad),
        "labels": torch.tensor(label_map[label]),
    }


class NLIModel(nn.Module):
    def __init__(self, config, num_labels=3):
        super().__init__()
        self.bert = BertModel(config)
        self.drop = nn.Dropout(0.1)
        self.out = nn.Linear(config.hidden_size, num_labels)

    def forward(self, **inputs):
        pooled = self.bert(**inputs).pooler_output
        return self.out(self.drop(pooled))


config = BertConfig(
    vocab_size=len(vocab),
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
)
model = NLIModel(config)
for param in model.bert.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
loss_fn = nn.CrossEntropyLoss()

model.train()
for batch in DataLoader([encode(*row) for row in rows], batch_size=2):
    labels = batch.pop("labels")
    logits = model(**batch)
    loss = loss_fn(logits, labels)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(round(loss.item(), 3))
