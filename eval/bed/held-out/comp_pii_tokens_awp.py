from dataclasses import dataclass

import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from transformers import RobertaConfig, RobertaModel


@dataclass
class Config:
    max_len: int = 22
    batch_size: int = 3
    n_folds: int = 2
    adv_lr: float = 1e-3
    last_layers: int = 2


cfg = Config()
torch.manual_seed(42)
entities = ["NAME", "EMAIL", "PHONE"]
all_labels = ["O"] + [f"{prefix}-{e}" for e in entities for prefix in "BI"]
essays = [(torch.randint(3, 80, (n,)), torch.arange(n) % 7) for n in [12, 30, 17, 9, 26, 14] * 2]


def prepare(tokens, tags):
    tokens, tags = tokens[: cfg.max_len - 2], tags[: cfg.max_len - 2]
    ids = torch.tensor([0, *tokens.tolist(), 2])
    return {"input_ids": ids, "labels": torch.tensor([-100, *tags.tolist(), -100])}


def collate(rows):
    ids = pad_sequence([r["input_ids"] for r in rows], True, 1)
    return {"input_ids": ids, "labels": pad_sequence([r["labels"] for r in rows], True, -100)}


class PIIModel(nn.Module):
    def __init__(self, num_labels):
        super().__init__()
        sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = RobertaConfig(vocab_size=80, max_position_embeddings=24, **sizes)
        config.intermediate_size = 32
        self.backbone = RobertaModel(config, add_pooling_layer=False)
        self.fc = nn.Linear(config.hidden_size * cfg.last_layers, num_labels)
        self.loss_fn = nn.CrossEntropyLoss()

    def forward(self, input_ids, labels):
        out = self.backbone(input_ids, input_ids.ne(1).long(), output_hidden_states=True)
        logits = self.fc(torch.cat(out.hidden_states[-cfg.last_layers :], -1))
        return self.loss_fn(logits.flatten(0, 1), labels.flatten())


def awp_step(model, batch):
    weight = model.backbone.embeddings.word_embeddings.weight
    backup = weight.data.clone()
    weight.data.add_(cfg.adv_lr * weight.grad / (weight.grad.norm() + 1e-6))
    adv_loss = model(**batch)
    adv_loss.backward()
    weight.data = backup


for fold in range(cfg.n_folds):
    rows = [prepare(*essay) for i, essay in enumerate(essays) if i % cfg.n_folds != fold]
    model = PIIModel(len(all_labels))
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
    for batch in DataLoader(rows, batch_size=cfg.batch_size, collate_fn=collate):
        loss = model(**batch)
        loss.backward()
        awp_step(model, batch)
        optimizer.step()
        optimizer.zero_grad()
    print(f"fold {fold}: {loss.item():.4f}")
