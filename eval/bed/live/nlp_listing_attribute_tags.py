import random

import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import DistilBertConfig, DistilBertModel

random.seed(17)
torch.manual_seed(17)
TAGS = ["O", "B-BRAND", "I-BRAND", "B-COLOUR", "I-COLOUR"]
LENGTH, IGNORE = 20, -100


def make_listing():
    words = [random.sample(range(4, 90), random.randint(1, 2)) for _ in range(random.randint(4, 8))]
    return words, [random.randrange(len(TAGS)) for _ in words]


def align(words, tags):
    ids, labels = [1], [IGNORE]
    for pieces, tag in zip(words, tags, strict=True):
        ids += pieces
        labels += [tag] + [IGNORE] * (len(pieces) - 1)
    ids = ids + [0] * (LENGTH - len(ids))
    labels = labels + [IGNORE] * (LENGTH - len(labels))
    return torch.tensor(ids), torch.tensor(labels)


class AttributeTagger(nn.Module):
    def __init__(self, config, num_tags):
        super().__init__()
        self.encoder = DistilBertModel(config)
        self.context = nn.Conv1d(config.dim, 16, kernel_size=3, padding=1)
        self.classifier = nn.Linear(16, num_tags)

    def forward(self, ids):
        states = self.encoder(ids, attention_mask=(ids != 0).long()).last_hidden_state
        local = torch.relu(self.context(states.transpose(1, 2)))
        return self.classifier(local.transpose(1, 2))


class Extractor:
    def __init__(self):
        config = DistilBertConfig(vocab_size=90, dim=32, n_layers=1, n_heads=2, hidden_dim=48)
        self.net = AttributeTagger(config, len(TAGS))
        self.loss_fn = nn.CrossEntropyLoss(ignore_index=IGNORE)
        self.optimizer = torch.optim.AdamW(self.net.parameters(), lr=5e-4)

    def fit(self, listings, epochs=2):
        loader = DataLoader([align(*item) for item in listings], batch_size=4, shuffle=True)
        for _ in range(epochs):
            self.net.train()
            for ids, labels in loader:
                logits = self.net(ids)
                loss = self.loss_fn(logits.flatten(0, 1), labels.flatten())
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
        return self

    @torch.no_grad()
    def predict(self, listing):
        self.net.eval()
        ids, _ = align(*listing)
        return [TAGS[i] for i in self.net(ids[None]).argmax(-1)[0]]


print(Extractor().fit([make_listing() for _ in range(12)]).predict(make_listing()))
