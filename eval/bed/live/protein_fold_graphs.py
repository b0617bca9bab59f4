import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(9)
RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
INDEX = {letter: i for i, letter in enumerate(RESIDUES)}
records = [("MKTAYW", 1), ("GAVLIPFY", 2), ("MSTNQ", 3), ("DEKRHCW", 1), ("AXGSY", 3), ("WYF", 2)]


def to_graph(sequence, fold):
    x = torch.tensor([INDEX.get(letter, len(INDEX)) for letter in sequence])
    chain = torch.arange(len(x) - 1)
    edges = torch.stack([torch.cat([chain, chain + 1]), torch.cat([chain + 1, chain])])
    return {"x": x, "edge_index": edges, "y": fold - 1}


def merge(graphs):
    offset, edges, owner = 0, [], []
    for i, g in enumerate(graphs):
        edges.append(g["edge_index"] + offset)
        owner += [i] * len(g["x"])
        offset += len(g["x"])
    return {
        "x": torch.cat([g["x"] for g in graphs]),
        "edge_index": torch.cat(edges, dim=1),
        "batch": torch.tensor(owner),
        "y": torch.tensor([g["y"] for g in graphs]),
    }


class FoldNet(nn.Module):
    def __init__(self, hidden, classes):
        super().__init__()
        self.residue = nn.Embedding(len(INDEX) + 1, hidden)
        self.layers = nn.ModuleList(nn.Linear(2 * hidden, hidden) for _ in range(2))
        self.classify = nn.Linear(hidden, classes)

    def forward(self, data):
        h = self.residue(data["x"])
        src, dst = data["edge_index"]
        for layer in self.layers:
            messages = torch.zeros_like(h).index_add(0, dst, h.index_select(0, src))
            h = F.relu(layer(torch.cat([h, messages], dim=1)))
        n_graphs = int(data["batch"].max()) + 1
        h = h.new_zeros(n_graphs, h.size(1)).index_add(0, data["batch"], h)
        return F.log_softmax(self.classify(h), dim=1)


loader = DataLoader([to_graph(*r) for r in records], batch_size=3, collate_fn=merge)
model = FoldNet(hidden=12, classes=3)
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(2):
    total = 0
    for data in loader:
        optimizer.zero_grad()
        loss = F.nll_loss(model(data), data["y"])
        loss.backward()
        optimizer.step()
        total += loss.item()
    print(epoch, total)
