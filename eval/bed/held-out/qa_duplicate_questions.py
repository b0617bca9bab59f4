import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel

torch.manual_seed(3)
rows = [
    ("how do i learn python", "what is the best way to learn python", 1),
    ("why is the sky blue", "how do i boil an egg", 0),
    ("is tea healthy", "is tea good for you", 1),
    ("who built the pyramids", "why do cats purr", 0),
    ("how far is the moon", "what is the distance to the moon", 1),
    ("can fish sleep", "how do i learn to swim", 0),
]
vocab = {"[PAD]": 0, "[CLS]": 1, "[SEP]": 2}
for q1, q2, _ in rows:
    for word in f"{q1} {q2}".split():
        vocab.setdefault(word, len(vocab))
MAX_LEN = 20


class QuestionPairs(Dataset):
    def __len__(self):
        return len(rows)

    def __getitem__(self, index):
        q1, q2, is_duplicate = rows[index]
        first = [vocab[w] for w in ["[CLS]", *q1.split(), "[SEP]"]]
        second = [vocab[w] for w in [*q2.split(), "[SEP]"]]
        ids = (first + second)[:MAX_LEN]
        segments = ([0] * len(first) + [1] * len(second))[:MAX_LEN]
        padding = [0] * (MAX_LEN - len(ids))
        return {
            "ids": torch.tensor(ids + padding),
            "mask": torch.tensor([1] * len(ids) + padding),
            "token_type_ids": torch.tensor(segments + padding),
            "label": torch.tensor(is_duplicate),
        }


class PairClassifier(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.bert = BertModel(config)
        self.dropout = nn.Dropout(0.3)
        self.classifier = nn.Linear(config.hidden_size, 2)

    def forward(self, ids, mask, token_type_ids):
        outputs = self.bert(ids, attention_mask=mask, token_type_ids=token_type_ids)
        return self.classifier(self.dropout(outputs.pooler_output))


config = BertConfig(
    vocab_size=len(vocab),
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=48,
    type_vocab_size=2,
)
model = PairClassifier(config)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
loss_function = nn.CrossEntropyLoss()

model.train()
for batch in DataLoader(QuestionPairs(), batch_size=3):
    logits = model(batch["ids"], batch["mask"], batch["token_type_ids"])
    loss = loss_function(logits, batch["label"])
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(f"loss {loss.item():.3f}")
