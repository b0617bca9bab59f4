import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(3)
GRADES = {"intact": 0, "partial": 1, "ruptured": 2}
exams = [
    {"volume": torch.rand(n, 24, 24), "acl": grade, "age": age}
    for n, grade, age in [
        (7, "intact", 23),
        (9, "ruptured", 41),
        (6, "partial", 67),
        (8, "intact", 35),
    ]
]


def prepare(exam):
    series = torch.stack([exam["volume"]] * 3, dim=1)
    return series, torch.tensor(exam["age"] // 10), GRADES[exam["acl"]]


class ExamNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 5, 2), nn.ReLU(), nn.Conv2d(8, 16, 3), nn.ReLU()
        )
        self.gap = nn.AdaptiveAvgPool2d(1)
        self.age = nn.Embedding(10, 4)
        self.classifier = nn.Linear(16 + 4, len(GRADES))

    def forward(self, series, age):
        x = self.features(series.squeeze(0))
        x = self.gap(x).flatten(1)
        x = x.max(0, keepdim=True).values
        age = self.age(age).expand(len(x), -1)
        return self.classifier(torch.cat([x, age], 1))


def run_epoch(model, loader, optimizer=None):
    training = optimizer is not None
    model.train(training)
    total = 0
    for series, age, label in loader:
        with torch.set_grad_enabled(training):
            loss = nn.functional.cross_entropy(model(series, age), label)
        if training:
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        total += loss.item()
    return total / len(loader)


net = ExamNet()
adam = torch.optim.Adam(net.parameters(), lr=1e-4)
train_loader = DataLoader([prepare(e) for e in exams], batch_size=1)
valid_loader = DataLoader([prepare(e) for e in exams[:2]])
for epoch in range(2):
    train_loss = run_epoch(net, train_loader, adam)
    valid_loss = run_epoch(net, valid_loader)
    print(f"{epoch}: {train_loss:.3f} {valid_loss:.3f}")
