import random

import torch
from torch.utils.data import DataLoader, Dataset
from transformers import RobertaConfig, RobertaForSequenceClassification

random.seed(3)
torch.manual_seed(3)
MAX_LEN = 24
WORDS = ["bank", "charged", "my", "card", "twice", "loan", "late", "fee", "refund", "never"]
PRODUCTS = ["cards", "loans", "mortgage", "savings"]
vocab = {w: i for i, w in enumerate(["<s>", "<pad>", "</s>", "<unk>", *WORDS])}
texts = [" ".join(random.choices(WORDS, k=random.randint(5, 45))) for _ in range(24)]
products = [PRODUCTS[i % 4] for i in range(24)]
label2id = {name: i for i, name in enumerate(sorted(set(products)))}


def encode(text, max_length):
    ids = [vocab.get(w, 3) for w in text.split()]
    ids = [0, *ids[: max_length - 2], 2]
    ids += [1] * (max_length - len(ids))
    return torch.tensor(ids)


class Complaints(Dataset):
    def __init__(self, texts, products):
        self.texts = texts
        self.products = products

    def __len__(self):
        return len(self.texts)

    def __getitem__(self, i):
        ids = encode(self.texts[i], MAX_LEN)
        label = torch.tensor(label2id[self.products[i]])
        return {"input_ids": ids, "attention_mask": (ids != 1).long(), "labels": label}


config = RobertaConfig(
    vocab_size=len(vocab),
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=48,
    max_position_embeddings=34,
    type_vocab_size=1,
    num_labels=len(label2id),
)
model = RobertaForSequenceClassification(config)
for param in model.roberta.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
train_loader = DataLoader(Complaints(texts[:16], products[:16]), batch_size=8, shuffle=True)
val_loader = DataLoader(Complaints(texts[16:], products[16:]), batch_size=8)

for epoch in range(2):
    model.train()
    total_loss = 0
    for batch in train_loader:
        optimizer.zero_grad()
        loss = model(**batch).loss
        loss.backward()
        optimizer.step()
        total_loss += loss.item()
    model.eval()
    correct = 0
    with torch.no_grad():
        for batch in val_loader:
            correct += (model(**batch).logits.argmax(-1) == batch["labels"]).sum().item()
    print(epoch, total_loss / len(train_loader), correct / 8)
