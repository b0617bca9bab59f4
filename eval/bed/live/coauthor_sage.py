import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(42)
num_nodes, num_features, hidden = 60, 18, 16
author_ids = torch.randperm(400)[:num_nodes].sort().values
raw_edges = author_ids[torch.randint(num_nodes, (2, 220))]
edge_index = torch.searchsorted(author_ids, raw_edges)
features = torch.rand(num_nodes, num_features)
labels = torch.arange(num_nodes) % 5
labels[45:] = -1
train_idx = torch.arange(30)
val_idx = torch.arange(30, 45)
num_classes = int(labels.max()) + 1


def sample_neighbours(node, k=4):
    found = torch.cat([edge_index[1, edge_index[0] == node], torch.tensor([node])])
    return found[torch.randint(len(found), (k,))]


class SAGELayer(nn.Module):
    def __init__(self, in_feats, out_feats):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(2 * in_feats, out_feats) * 0.1)

    def forward(self, h, neighbours):
        agg = F.embedding(neighbours, h).mean(dim=1)
        return torch.mm(torch.cat([h, agg], dim=1), self.weight)


class GraphSAGE(nn.Module):
    def __init__(self):
        super().__init__()
        self.node_emb = nn.Embedding(num_nodes, 6)
        self.conv1 = SAGELayer(num_features + 6, hidden)
        self.conv2 = SAGELayer(hidden, num_classes)

    def forward(self, x, nodes, neighbours):
        h = torch.cat([x, self.node_emb(nodes)], dim=1)
        h = F.relu(self.conv1(h, neighbours))
        return F.log_softmax(self.conv2(h, neighbours), dim=1)


model = GraphSAGE()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
nodes = torch.arange(num_nodes)

for epoch in range(3):
    neighbours = torch.stack([sample_neighbours(n) for n in range(num_nodes)])
    model.train()
    for batch in train_idx.split(10):
        optimizer.zero_grad()
        out = model(features, nodes, neighbours)
        loss = F.nll_loss(out[batch], labels[batch])
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        scores = model(features, nodes, neighbours)
        val_loss = F.nll_loss(scores[val_idx], labels[val_idx])
    print(epoch, loss.item(), val_loss.item())
