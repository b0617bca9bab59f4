import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(8)
config = BertConfig(
    vocab_size=60,
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    num_labels=3,
)
model = BertForSequenceClassification(config)
model.resize_token_embeddings(62, mean_resizing=False)

token_ids = [[2, 14, 60, 3], [2, 33, 21, 9, 47, 3], [2, 61, 3], [2, 18, 25, 52, 3]]
sentiment = [-1, 0, 1, 1]
examples = []
for ids, s in zip(token_ids, sentiment, strict=True):
    padded = torch.tensor(ids + [0] * (8 - len(ids)))
    examples.append({"input_ids": padded, "attention_mask": padded != 0, "labels": s + 1})

optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5)
for batch in DataLoader(examples, batch_size=4):
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
