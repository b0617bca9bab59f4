from collections import Counter

import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(11)
train = [
    ("is there a fracture", "no"),
    ("which plane is this", "axial"),
    ("is the heart enlarged on this film", "yes"),
    ("what organ is shown", "liver"),
    ("is there an effusion", "no"),
    ("which side is the mass on", "left"),
]
test = [("is there a pneumothorax", "yes"), ("which lobe is collapsed", "lower")]
counts = Counter(w for q, _ in train for w in q.split())
vocab = {w: i + 2 for i, w in enumerate(counts)}
answers = {a: i for i, a in enumerate(sorted({a for _, a in train + test}))}


def encode(question, answer):
    ids = [vocab.get(w, 1) for w in question.split()]
    ids = ids + [0] * (8 - len(ids))
    scan = torch.rand(1, 20, 20)
    return scan.repeat(3, 1, 1), torch.tensor(ids), answers[answer]


class VQA(nn.Module):
    def __init__(self, n_words, n_answers):
        super().__init__()
        self.cnn = nn.Sequential(
            nn.Conv2d(3, 14, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
        )
        self.words = nn.Embedding(n_words, 10, padding_idx=0)
        self.lstm = nn.LSTM(10, 14, batch_first=True)
        self.answer = nn.Linear(28, n_answers)

    def forward(self, image, question):
        v = self.cnn(image)
        _, (h, _) = self.lstm(self.words(question))
        fused = torch.cat([v, h[-1]], dim=1)
        return self.answer(fused)


model = VQA(len(vocab) + 2, len(answers))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adamax(model.parameters())
for _epoch in range(2):
    for image, question, target in DataLoader([encode(*r) for r in train], batch_size=3):
        loss = criterion(model(image, question), target)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()

with torch.no_grad():
    for scans, words, truth in DataLoader([encode(*r) for r in test], batch_size=2):
        print("test loss", criterion(model(scans, words), truth).item())
