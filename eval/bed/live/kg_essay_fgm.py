import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader
from transformers import AutoModel, RobertaConfig


class CFG:
    max_len = 24
    num_labels = 6
    batch_size = 4
    adv_eps = 0.1


torch.manual_seed(0)
rng = np.random.default_rng(0)
vocab = {f"w{i}": i for i in range(90)}
config = RobertaConfig(vocab_size=len(vocab), max_position_embeddings=34, type_vocab_size=1)
config.update({"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2})
config.update({"intermediate_size": 32, "output_hidden_states": True})
vocab["[BR]"] = len(vocab)
essays = [rng.integers(3, 90, n).tolist() for n in (12, 40, 19, 27, 45, 9, 22, 30)]
scores = [3, 6, 1, 4, 5, 2, 3, 4]


def prepare_input(tokens, score):
    ids = [0, *tokens[:5], vocab["[BR]"], *tokens[5:]][: CFG.max_len]
    ids = ids + [1] * (CFG.max_len - len(ids))
    ids = torch.tensor(ids)
    inputs = {"input_ids": ids, "attention_mask": (ids != 1).long()}
    inputs["token_type_ids"] = torch.zeros_like(ids)
    return inputs, torch.tensor(score - 1)


class CustomModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.model = AutoModel.from_config(config)
        self.model.resize_token_embeddings(len(vocab), mean_resizing=False)
        self.fc = nn.Linear(config.hidden_size * 2, CFG.num_labels)

    def feature(self, inputs):
        hidden = torch.cat(self.model(**inputs).hidden_states[-2:], dim=-1)
        mask = inputs["attention_mask"].unsqueeze(-1)
        return (hidden * mask).sum(1) / mask.sum(1)

    def forward(self, inputs):
        return self.fc(self.feature(inputs))


class FGM:
    def __init__(self, model):
        self.weight = model.model.get_input_embeddings().weight

    def attack(self):
        self.backup = self.weight.data.clone()
        self.weight.data.add_(CFG.adv_eps * self.weight.grad / self.weight.grad.norm())

    def restore(self):
        self.weight.data = self.backup


train_data = [prepare_input(e, s) for e, s in zip(essays, scores, strict=True)]
model = CustomModel()
fgm, criterion = FGM(model), nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
for inputs, labels in DataLoader(train_data, batch_size=CFG.batch_size):
    y_preds = model(inputs)
    loss = criterion(y_preds, labels)
    loss.backward()
    fgm.attack()
    loss_adv = criterion(model(inputs), labels)
    loss_adv.backward()
    fgm.restore()
    optimizer.step()
    optimizer.zero_grad()
