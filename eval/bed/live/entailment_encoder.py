import random

import torch
from torch import nn
from torch.utils.data import DataLoader

PAD, CLS, SEP, VOCAB, MAX_LEN, D_MODEL = 0, 1, 2, 60, 22, 16


def read_pairs(n):
    def sentence():
        return [random.randrange(3, VOCAB) for _ in range(random.randint(3, 9))]

    golds = random.choices([0, 1, 2, -1], weights=[4, 4, 4, 1], k=n)
    return [{"premise": sentence(), "hypothesis": sentence(), "label": g} for g in golds]


def featurize(example):
    first, second = [CLS, *example["premise"], SEP], [*example["hypothesis"], SEP]
    padding = [PAD] * (MAX_LEN - len(first) - len(second))
    return {
        "ids": torch.tensor(first + second + padding),
        "segments": torch.tensor([0] * len(first) + [1] * len(second) + padding),
        "label": example["label"],
    }


class PairEncoder(nn.Module):
    def __init__(self, num_labels):
        super().__init__()
        self.tokens = nn.Embedding(VOCAB, D_MODEL, padding_idx=PAD)
        self.segments = nn.Embedding(2, D_MODEL)
        self.positions = nn.Embedding(MAX_LEN, D_MODEL)
        layer = nn.TransformerEncoderLayer(D_MODEL, 2, dim_feedforward=40, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 1, enable_nested_tensor=False)
        self.classifier = nn.Linear(D_MODEL, num_labels)

    def forward(self, ids, segments):
        x = self.tokens(ids) + self.segments(segments) + self.positions(torch.arange(MAX_LEN))
        x = self.encoder(x, src_key_padding_mask=ids == PAD)
        return self.classifier(x.mean(dim=1))


def run_epoch(model, loader, optimizer=None):
    training = optimizer is not None
    model.train(training)
    criterion, total = nn.CrossEntropyLoss(), 0.0
    for batch in loader:
        with torch.set_grad_enabled(training):
            logits = model(batch["ids"], batch["segments"])
            loss = criterion(logits, batch["label"])
        if training:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        total += loss.item()
    return total / len(loader)


random.seed(4)
torch.manual_seed(4)
examples = [featurize(e) for e in read_pairs(48) if e["label"] != -1]
train_loader = DataLoader(examples[:30], batch_size=6, shuffle=True)
dev_loader = DataLoader(examples[30:], batch_size=6)
net = PairEncoder(num_labels=3)
adam = torch.optim.Adam(net.parameters(), lr=5e-4)
for epoch in range(2):
    print(epoch, run_epoch(net, train_loader, adam), run_epoch(net, dev_loader))
