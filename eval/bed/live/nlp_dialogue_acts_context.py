import random

import torch
from torch import nn
from torch.utils.data import DataLoader

random.seed(33)
torch.manual_seed(33)
CFG = {"vocab": 64, "dim": 16, "max_len": 10, "turns": 5, "acts": 6, "moods": 3}


def random_turn():
    return torch.randint(1, CFG["vocab"], (random.randint(3, 14),))


def fit_length(turn):
    turn = turn[: CFG["max_len"]]
    return nn.functional.pad(turn, (0, CFG["max_len"] - len(turn)))


def make_dialogue():
    turns = [fit_length(random_turn()) for _ in range(random.randint(5, 8))]
    turns = turns[-CFG["turns"] :]
    acts = torch.randint(CFG["acts"], (len(turns),))
    return torch.stack(turns), acts, random.randrange(CFG["moods"])


class DialogueModel(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.tokens = nn.Embedding(CFG["vocab"], dim)
        self.positions = nn.Embedding(CFG["max_len"], dim)
        self.turn_encoder = nn.TransformerEncoderLayer(dim, 2, 24, batch_first=True)
        self.context = nn.GRU(dim, 12, batch_first=True, num_layers=2)
        self.act_head = nn.Linear(12, CFG["acts"])
        self.mood_head = nn.Linear(12, CFG["moods"])

    def forward(self, dialogues):
        batch, turns, length = dialogues.shape
        x = self.tokens(dialogues.flatten(0, 1)) + self.positions(torch.arange(length))
        x = self.turn_encoder(x).mean(1).view(batch, turns, -1)
        states, last = self.context(x)
        return self.act_head(states), self.mood_head(last[-1])


model = DialogueModel(CFG["dim"])
optimizer = torch.optim.AdamW(model.parameters())
ce = nn.CrossEntropyLoss()
for dialogues, acts, mood in DataLoader([make_dialogue() for _ in range(12)], batch_size=4):
    act_logits, mood_logits = model(dialogues)
    act_loss = ce(act_logits.flatten(0, 1), acts.flatten())
    mood_loss = ce(mood_logits, mood)
    loss = act_loss + mood_loss
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(act_loss.item(), mood_loss.item())
