import random

import torch
from torch import nn
from transformers import ElectraConfig, ElectraForMaskedLM

random.seed(2)
torch.manual_seed(2)
MASK, VOCAB, SEQ = 3, 96, 12
abstracts = [torch.randint(5, VOCAB, (random.randint(7, 18),)) for _ in range(12)]
sections = torch.arange(12) % 4


def to_batch(docs):
    docs = [nn.functional.pad(d[:SEQ], (0, max(0, SEQ - len(d)))) for d in docs]
    return torch.stack(docs)


def mask_tokens(ids):
    chosen = (torch.rand(ids.shape) < 0.3) & (ids != 0)
    return ids.masked_fill(chosen, MASK), ids.masked_fill(~chosen, -100)


config = ElectraConfig(
    vocab_size=VOCAB,
    embedding_size=16,
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=40,
)
mlm = ElectraForMaskedLM(config)

# Domain adaptation
optimizer = torch.optim.AdamW(mlm.parameters(), lr=5e-4)
for i in range(0, 12, 4):
    inputs, labels = mask_tokens(to_batch(abstracts[i : i + 4]))
    loss = mlm(input_ids=inputs, attention_mask=inputs != 0, labels=labels).loss
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

# Section classifier on the adapted features
mlm.eval()
ids = to_batch(abstracts)
with torch.no_grad():
    features = mlm.electra(ids, attention_mask=ids != 0).last_hidden_state
features = features.permute(0, 2, 1)

probe = nn.Sequential(
    nn.Conv1d(config.hidden_size, 10, kernel_size=3),
    nn.ReLU(),
    nn.MaxPool1d(2),
    nn.Flatten(),
    nn.Linear(50, 4),
)
probe_optimizer = torch.optim.Adam(probe.parameters(), lr=1e-2)
for epoch in range(4):
    probe_loss = nn.functional.cross_entropy(probe(features), sections)
    probe_optimizer.zero_grad()
    probe_loss.backward()
    probe_optimizer.step()
    print(epoch, probe_loss.item())
