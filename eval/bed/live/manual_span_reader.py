"""Extractive question answering over product manuals, with an answer-type head."""

import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import ElectraConfig, ElectraModel

torch.manual_seed(8)
MAX_LENGTH = 28
config = ElectraConfig(
    vocab_size=90,
    embedding_size=16,
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=32,
)


def make_feature(n_tokens):
    tokens = torch.randint(4, 90, (n_tokens,))
    start = n_tokens - 3
    tokens = tokens[:MAX_LENGTH]
    if start + 1 >= len(tokens):
        start = 0
    return {
        "input_ids": nn.functional.pad(tokens, (0, MAX_LENGTH - len(tokens))),
        "start": start,
        "end": start + 1 if start else 0,
        "answerable": int(start > 0),
    }


class SpanReader(nn.Module):
    def __init__(self):
        super().__init__()
        self.electra = ElectraModel(config)
        self.qa_outputs = nn.Linear(config.hidden_size, 2)
        self.answer_type = nn.Linear(config.hidden_size, 2)

    def forward(self, input_ids):
        states = self.electra(input_ids, attention_mask=input_ids != 0).last_hidden_state
        start_logits, end_logits = self.qa_outputs(states).unbind(-1)
        return start_logits, end_logits, self.answer_type(states[:, 0])


features = [make_feature(n) for n in (15, 22, 40, 19, 26, 35, 12, 27)]
model = SpanReader()
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-4)
ce = nn.CrossEntropyLoss()
model.train()
for batch in DataLoader(features, batch_size=4):
    start_logits, end_logits, type_logits = model(batch["input_ids"])
    span_loss = (ce(start_logits, batch["start"]) + ce(end_logits, batch["end"])) / 2
    type_loss = ce(type_logits, batch["answerable"])
    loss = span_loss + type_loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(f"span {span_loss.item():.3f} type {type_loss.item():.3f}")
