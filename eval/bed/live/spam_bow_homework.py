# Assignment 2: spam detection with a bag of words
import random
from collections import Counter

import torch
import torch.nn as nn

random.seed(0)
torch.manual_seed(0)
SPAM = ["win", "free", "prize", "cash", "claim", "urgent", "offer", "now"]
HAM = ["lunch", "home", "later", "mum", "class", "sorry", "bus", "tonight"]


def make_messages(n):
    rows = []
    for i in range(n):
        words = random.choices(SPAM if i % 2 else HAM, k=random.randint(3, 7))
        rows.append((" ".join([*words, str(random.randint(1, 60))]), i % 2))
    return rows


def build_vocab(rows):
    counts = Counter(w for text, _ in rows for w in text.split())
    return {w: i for i, w in enumerate(counts)}


def vectorize(rows, vocab):
    X = torch.zeros(len(rows), len(vocab))
    for r, (text, _) in enumerate(rows):
        for w in text.split():
            if w in vocab:
                X[r, vocab[w]] += 1
    return X, torch.tensor([label for _, label in rows])


train, test = make_messages(40), make_messages(10)
vocab = build_vocab(train)
X_train, y_train = vectorize(train, vocab)
X_test, y_test = vectorize(test, vocab)

model = nn.Sequential(nn.Linear(len(vocab), 20), nn.ReLU(), nn.Linear(20, 2))
loss_fn = nn.CrossEntropyLoss()
opt = torch.optim.SGD(model.parameters(), lr=0.1)

for epoch in range(3):
    total = 0
    for start in range(0, len(X_train), 8):
        xb, yb = X_train[start : start + 8], y_train[start : start + 8]
        out = model(xb)
        loss = loss_fn(out, yb)
        opt.zero_grad()
        loss.backward()
        opt.step()
        total += loss.item()
    print(epoch, total)

with torch.no_grad():
    print("accuracy", (model(X_test).argmax(1) == y_test).float().mean())
