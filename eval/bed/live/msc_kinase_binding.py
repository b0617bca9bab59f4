import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(4)
CHARISOSMISET = {c: i + 1 for i, c in enumerate("CNOF()=1c")}
CHARPROTSET = {c: i + 1 for i, c in enumerate("ACDEFGHIKLMNPQRSTVWY")}
MAX_SMI, MAX_SEQ = 14, 18
assays = [
    ("CC(=O)Nc1ccccc1", "MKWVTFISLLYAHRG", 7.9),
    ("c1ccccc1F", "MSDNGPQYEKLAWVCTHRIFGA", 5.2),
    ("CCN(CC)CC", "MAGYLRPEDK", 6.4),
    ("OC(=O)c1ccccc1N", "MTEYKLVVVGAGGVGKSALT", 8.3),
    ("NCC(=O)O", "MQIFVKTLTGKW", 4.8),
    ("FC(F)(F)CO", "MGSSHHYDEAPLN", 6.9),
]


def label_string(line, charset, max_len):
    ids = [charset[ch] for ch in line[:max_len]]
    return torch.tensor(ids + [0] * (max_len - len(ids)))


def potency(pkd):
    return sum(pkd > cut for cut in (6.0, 7.5))


class Branch(nn.Module):
    def __init__(self, n_symbols, filters):
        super().__init__()
        self.embed = nn.Embedding(n_symbols, 10, padding_idx=0)
        self.convs = nn.Sequential(
            nn.Conv1d(10, filters, 3), nn.ReLU(), nn.Conv1d(filters, filters * 2, 3), nn.ReLU()
        )

    def forward(self, ids):
        x = self.embed(ids).permute(0, 2, 1)
        return self.convs(x).amax(2)


class DeepDTA(nn.Module):
    def __init__(self, n_output=1):
        super().__init__()
        self.drug = Branch(len(CHARISOSMISET) + 1, 4)
        self.protein = Branch(len(CHARPROTSET) + 1, 4)
        self.fc = nn.Sequential(nn.Linear(16, 12), nn.ReLU(), nn.Linear(12, n_output))

    def forward(self, smiles, target):
        xc = torch.cat((self.drug(smiles), self.protein(target)), 1)
        return self.fc(xc)


pairs = [
    (label_string(s, CHARISOSMISET, MAX_SMI), label_string(p, CHARPROTSET, MAX_SEQ), potency(y))
    for s, p, y in assays
]
model = DeepDTA(n_output=3)
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=5e-4)
for drug, protein, y in DataLoader(pairs, batch_size=3):
    optimizer.zero_grad()
    output = model(drug, protein)
    loss = loss_fn(output, y)
    loss.backward()
    optimizer.step()
