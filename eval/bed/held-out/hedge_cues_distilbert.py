"""Tags hedge cues in abstracts with a small convolutional head over DistilBERT states."""

import torch
import torch.nn.functional as F
from torch import nn
from transformers import DistilBertConfig, DistilBertModel

torch.manual_seed(8)
TAGS = ["O", "B-CUE", "I-CUE", "B-SCOPE", "I-SCOPE"]
N_SENTENCES, LENGTH, BATCH = 12, 10, 4

pieces = torch.randint(5, 120, (N_SENTENCES, LENGTH))
tags = torch.randint(len(TAGS), (N_SENTENCES, LENGTH))
cls_id, sep_id = torch.full((N_SENTENCES, 1), 1), torch.full((N_SENTENCES, 1), 2)
input_ids = torch.cat([cls_id, pieces, sep_id], dim=1)
labels = F.pad(tags, (1, 1), value=-100)

config = DistilBertConfig(vocab_size=120, dim=24, n_layers=2, n_heads=2, hidden_dim=40)
encoder = DistilBertModel(config).eval()


def embed(ids):
    with torch.no_grad():
        layers = encoder(ids, output_hidden_states=True).hidden_states
    return torch.stack(layers[-2:]).mean(0)


class CueHead(nn.Module):
    def __init__(self, dim, n_tags):
        super().__init__()
        self.narrow = nn.Conv1d(dim, 16, 3, padding=1)
        self.wide = nn.Conv1d(dim, 16, 5, padding=2)
        self.merge = nn.Conv1d(32, 20, 1)
        self.classifier = nn.Linear(20, n_tags)

    def forward(self, states):
        x = states.permute(0, 2, 1)
        x = torch.cat([self.narrow(x), self.wide(x)], dim=1).relu()
        return self.classifier(self.merge(x).relu().permute(0, 2, 1))


features = embed(input_ids)
head = CueHead(config.dim, len(TAGS))
optimizer = torch.optim.AdamW(head.parameters(), lr=1e-3)

for epoch in range(2):
    for start in range(0, N_SENTENCES, BATCH):
        logits = head(features[start : start + BATCH])
        gold = labels[start : start + BATCH]
        loss = F.cross_entropy(logits.reshape(-1, logits.size(-1)), gold.reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, round(loss.item(), 3))
