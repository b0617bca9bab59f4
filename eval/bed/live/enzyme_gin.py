import random

import torch
import torch.nn as nn
from torch.utils.data import DataLoader

random.seed(5)
torch.manual_seed(5)
ELEMENTS = [6, 7, 8, 16]
MAX_DEGREE = 4


def make_graph(ec_number):
    n = random.randint(5, 11)
    return {
        "atoms": torch.tensor([ELEMENTS.index(random.choice(ELEMENTS)) for _ in range(n)]),
        "edges": torch.randint(n, (2, 2 * n)),
        "y": ec_number - 1,
    }


def collate(graphs):
    atoms, edges, batch, offset = [], [], [], 0
    for i, g in enumerate(graphs):
        atoms.append(g["atoms"])
        edges.append(g["edges"] + offset)
        batch.append(torch.full((len(g["atoms"]),), i))
        offset += len(g["atoms"])
    y = torch.tensor([g["y"] for g in graphs])
    return torch.cat(atoms), torch.cat(edges, dim=1), torch.cat(batch), y


class GIN(nn.Module):
    def __init__(self, dim=16, n_layers=3, n_classes=6):
        super().__init__()
        self.atom_encoder = nn.Embedding(len(ELEMENTS), dim)
        self.degree_encoder = nn.Embedding(MAX_DEGREE + 1, dim)
        self.mlps = nn.ModuleList(
            nn.Sequential(nn.Linear(dim, dim), nn.ReLU()) for _ in range(n_layers)
        )
        self.classifier = nn.Linear(dim * n_layers, n_classes)

    def forward(self, atoms, edge_index, batch):
        src, dst = edge_index
        degree = torch.bincount(dst, minlength=len(atoms)).clamp(max=MAX_DEGREE)
        h = self.atom_encoder(atoms) + self.degree_encoder(degree)
        layers = []
        for mlp in self.mlps:
            h = mlp(h.index_add(0, dst, h.index_select(0, src)))
            layers.append(h)
        h = torch.cat(layers, dim=1)
        h = torch.stack([h[batch == i].mean(0) for i in batch.unique()])
        return self.classifier(h)


def main():
    dataset = [make_graph(1 + i % 6) for i in range(24)]
    loader = DataLoader(dataset, batch_size=8, shuffle=True, collate_fn=collate)
    model = GIN()
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
    for epoch in range(2):
        total = 0
        for atoms, edge_index, batch, y in loader:
            optimizer.zero_grad()
            loss = criterion(model(atoms, edge_index, batch), y)
            loss.backward()
            optimizer.step()
            total += loss.item()
        print(f"epoch {epoch}: {total / len(loader):.3f}")


if __name__ == "__main__":
    main()
