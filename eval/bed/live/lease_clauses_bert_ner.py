import random

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForTokenClassification

random.seed(4)
torch.manual_seed(4)
label_list = ["O", "B-PARTY", "I-PARTY", "B-DATE", "I-DATE"]
vocab = {"[PAD]": 0, "[CLS]": 1, "[SEP]": 2} | {f"w{i}": i + 3 for i in range(47)}
MAX_LEN = 16
config = BertConfig(
    vocab_size=len(vocab),
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=20,
    num_labels=len(label_list),
)
model = BertForTokenClassification(config)
vocab["[AMOUNT]"] = len(vocab)
model.resize_token_embeddings(len(vocab), mean_resizing=False)

documents = []
for n in (6, 11, 25, 9, 13, 8, 17, 5):
    tokens = [*random.choices(list(vocab)[3:], k=n - 1), "[AMOUNT]"]
    documents.append((tokens, random.choices(label_list, k=n)))


def featurize(tokens, tags):
    tokens, tags = tokens[: MAX_LEN - 2], tags[: MAX_LEN - 2]
    ids = [1, *(vocab[t] for t in tokens), 2]
    labels = [-100, *(label_list.index(t) for t in tags), -100]
    padding = MAX_LEN - len(ids)
    return {
        "input_ids": torch.tensor(ids + [0] * padding),
        "attention_mask": torch.tensor([1] * len(ids) + [0] * padding),
        "labels": torch.tensor(labels + [-100] * padding),
    }


loader = DataLoader([featurize(*d) for d in documents], batch_size=4)
for name, param in model.named_parameters():
    param.requires_grad = name.startswith("classifier")
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-4)
model.train()
for batch in loader:
    outputs = model(**batch)
    loss = outputs.loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())
