import random

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForMaskedLM, BertForSequenceClassification

random.seed(14)
torch.manual_seed(14)
N_PRODUCTS, MAX_LEN = 30, 12
PAD, MASK = 0, N_PRODUCTS + 1
SEGMENTS = ["loyal", "lapsing", "bargain"]
histories = [random.choices(range(1, N_PRODUCTS + 1), k=random.randint(5, 20)) for _ in range(24)]
segments = [i % len(SEGMENTS) for i in range(24)]


def encode(history):
    ids = history[-MAX_LEN:]
    ids = ids + [PAD] * (MAX_LEN - len(ids))
    return torch.tensor(ids)


def mask_products(ids):
    chosen = (torch.rand(ids.shape) < 0.3) & (ids != PAD)
    return ids.masked_fill(chosen, MASK), ids.masked_fill(~chosen, -100)


config = BertConfig(
    vocab_size=N_PRODUCTS + 2,
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=MAX_LEN,
    num_labels=len(SEGMENTS),
)
dataset = [(encode(h), s) for h, s in zip(histories, segments, strict=True)]
loader = DataLoader(dataset, batch_size=8, shuffle=True)

recommender = BertForMaskedLM(config)
optimizer = torch.optim.AdamW(recommender.parameters(), lr=1e-3)
for ids, _ in loader:
    masked, labels = mask_products(ids)
    output = recommender(input_ids=masked, attention_mask=ids != PAD, labels=labels)
    output.loss.backward()
    optimizer.step()
    optimizer.zero_grad()

segmenter = BertForSequenceClassification(config)
segmenter.bert.load_state_dict(recommender.bert.state_dict(), strict=False)
for name, param in segmenter.named_parameters():
    param.requires_grad = name.startswith("classifier")
optimizer = torch.optim.AdamW(segmenter.parameters(), lr=1e-3)
for ids, segment in loader:
    loss = segmenter(input_ids=ids, attention_mask=ids != PAD, labels=segment).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
print(loss.item())
