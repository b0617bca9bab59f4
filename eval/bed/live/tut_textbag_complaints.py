from collections import Counter

import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(5)
train_rows = [
    (1, "the parcel never arrived"),
    (2, "I was charged twice for one order"),
    (3, "screen cracked in the box"),
    (4, "nobody answers the phone"),
    (5, "cannot log in since the update"),
    (1, "delivery is two weeks late"),
    (2, "refund still missing"),
    (3, "the lid was broken and the cable was missing"),
]
valid_rows = [(5, "password reset mail never comes"), (4, "rude agent on the phone")]

counter = Counter(token for _, text in train_rows for token in text.lower().split())
vocab = {token: i for i, token in enumerate(["<unk>", *counter])}


def text_pipeline(text):
    return [vocab.get(token, 0) for token in text.lower().split()]


def collate_batch(batch):
    labels = torch.tensor([int(label) - 1 for label, _ in batch])
    texts = [torch.tensor(text_pipeline(text)) for _, text in batch]
    return labels, nn.utils.rnn.pad_sequence(texts, batch_first=True)


class TextClassifier(nn.Module):
    def __init__(self, vocab_size, embed_dim, num_class):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, embed_dim)
        self.conv = nn.Conv1d(embed_dim, 24, 3, padding=1)
        self.fc = nn.Linear(24, num_class)

    def forward(self, text):
        embedded = self.embedding(text).permute(0, 2, 1)
        pooled = self.conv(embedded).relu().mean(dim=2)
        return self.fc(pooled)


num_class = len({label for label, _ in train_rows})
model = TextClassifier(len(vocab), 16, num_class)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=1.0)


def train(dataloader):
    model.train()
    for label, text in dataloader:
        optimizer.zero_grad()
        loss = criterion(model(text), label)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 0.1)
        optimizer.step()


@torch.no_grad()
def evaluate(dataloader):
    model.eval()
    return sum(criterion(model(text), label).item() for label, text in dataloader)


for epoch in range(3):
    train(DataLoader(train_rows, batch_size=4, shuffle=True, collate_fn=collate_batch))
    print(epoch, evaluate(DataLoader(valid_rows, batch_size=4, collate_fn=collate_batch)))
