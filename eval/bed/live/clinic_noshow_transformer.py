import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset


class Visits(Dataset):
    def __init__(self, rows, vocabs):
        self.rows, self.vocabs = rows, vocabs

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        row = self.rows[i]
        cat = [vocab.get(row[col], 0) for col, vocab in self.vocabs.items()]
        labs = [row["labs"].get(name, 0.0) for name in LABS]
        return torch.tensor(cat), torch.tensor(labs), OUTCOMES[row["outcome"]]


class TabTransformer(nn.Module):
    def __init__(self, cardinalities, n_num, n_classes, dim=8):
        super().__init__()
        self.register_buffer("offsets", torch.tensor([0, *cardinalities[:-1]]).cumsum(0))
        self.table = nn.Embedding(sum(cardinalities), dim)
        self.encoder = nn.TransformerEncoderLayer(dim, 2, 16, batch_first=True)
        self.head = nn.Linear(dim * len(cardinalities) + n_num, n_classes)

    def forward(self, cat, num):
        tokens = self.encoder(self.table(cat + self.offsets))
        return self.head(torch.cat([tokens.flatten(1), num], dim=1))


class NoShowClassifier:
    def fit(self, rows, epochs=2):
        self.vocabs = {
            col: {v: i + 1 for i, v in enumerate(sorted({r[col] for r in rows}))}
            for col in ("ward", "insurer")
        }
        sizes = [len(vocab) + 1 for vocab in self.vocabs.values()]
        self.net = TabTransformer(sizes, len(LABS), n_classes=3)
        opt = torch.optim.AdamW(self.net.parameters(), lr=3e-3)
        for _ in range(epochs):
            for cat, num, label in DataLoader(Visits(rows, self.vocabs), 16, shuffle=True):
                opt.zero_grad()
                loss = nn.functional.cross_entropy(self.net(cat, num), label)
                loss.backward()
                opt.step()
        return self

    @torch.no_grad()
    def predict(self, rows):
        self.net.eval()
        batches = DataLoader(Visits(rows, self.vocabs), batch_size=32)
        return torch.cat([self.net(cat, num).argmax(1) for cat, num, _ in batches])


def make_rows(count, insurers):
    return [
        {
            "ward": rng.choice(["cardio", "derm", "ortho", "eye"]),
            "insurer": rng.choice(insurers),
            "labs": {name: rng.normal() for name in LABS if rng.random() > 0.15},
            "outcome": rng.choice(list(OUTCOMES)),
        }
        for _ in range(count)
    ]


rng = np.random.default_rng(8)
torch.manual_seed(8)
LABS = ["glucose", "sodium", "urea", "crp", "hb"]
OUTCOMES = {"came": 0, "cancelled": 1, "absent": 2}
clf = NoShowClassifier().fit(make_rows(56, ["state", "mutual", "none"]))
print(clf.predict(make_rows(20, ["state", "mutual", "none", "abroad"])))
