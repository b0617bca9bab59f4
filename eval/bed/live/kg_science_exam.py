import random

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForMultipleChoice

random.seed(4)
torch.manual_seed(4)
MAX_INPUT, FREEZE_LAYERS, GRAD_ACCUM = 28, 1, 2
OPTIONS = "ABCDE"
option_to_index = {option: i for i, option in enumerate(OPTIONS)}


def text(low, high):
    return [random.randrange(4, 70) for _ in range(random.randint(low, high))]


rows = [
    {"context": text(8, 40), "prompt": text(3, 5), "answer": answer}
    | {option: text(2, 5) for option in OPTIONS}
    for answer in "BEADCAEB"
]


def preprocess(row):
    choices = []
    for option in OPTIONS:
        second = [3, *row["prompt"], *row[option], 3]
        first = [2, *row["context"]][: MAX_INPUT - len(second)]
        choices.append(first + second)
    return {"input_ids": choices, "label": option_to_index[row["answer"]]}


def collate(features):
    flat = [ids for f in features for ids in f["input_ids"]]
    longest = max(map(len, flat))
    ids = torch.stack([torch.tensor(x + [0] * (longest - len(x))) for x in flat])
    ids = ids.view(len(features), -1, longest)
    labels = torch.tensor([f["label"] for f in features])
    return {"input_ids": ids, "attention_mask": (ids > 0).long(), "labels": labels}


config = BertConfig(
    vocab_size=70,
    hidden_size=16,
    num_hidden_layers=2,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=32,
)
model = BertForMultipleChoice(config)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
for module in [model.bert.embeddings, *model.bert.encoder.layer[:FREEZE_LAYERS]]:
    for param in module.parameters():
        param.requires_grad = False

loader = DataLoader([preprocess(row) for row in rows], batch_size=2, collate_fn=collate)
model.train()
for step, batch in enumerate(loader, 1):
    loss = model(**batch).loss / GRAD_ACCUM
    loss.backward()
    if step % GRAD_ACCUM == 0:
        optimizer.step()
        optimizer.zero_grad()

model.eval()
with torch.no_grad():
    logits = torch.cat([model(**batch).logits for batch in loader])
print([" ".join(OPTIONS[i] for i in top) for top in logits.topk(3).indices])
