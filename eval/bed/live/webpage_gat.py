import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(10)
num_pages, num_words, num_topics = 40, 25, 5
page_ids = torch.arange(num_pages) * 7 + 100
links = page_ids[torch.randint(num_pages, (2, 120))]
words = (torch.rand(num_pages, num_words) < 0.2).float()
topics = torch.arange(num_pages) % num_topics
known = torch.arange(num_pages) < 30
labels = torch.where(known, topics, -1)
train_mask = torch.arange(num_pages) < 20
val_mask = known & ~train_mask

adj = torch.eye(num_pages)
src, dst = torch.searchsorted(page_ids, links)
adj[src, dst] = adj[dst, src] = 1
degree = adj.sum(1).long()


class Attention(nn.Module):
    def __init__(self, n_in, n_out):
        super().__init__()
        self.weight = nn.Parameter(0.1 * torch.randn(n_in, n_out))
        self.a = nn.Linear(n_out, 2, bias=False)

    def forward(self, x, adj):
        h = torch.mm(x, self.weight)
        left, right = self.a(h).split(1, dim=1)
        scores = F.leaky_relu(left + right.T, 0.2).masked_fill(adj == 0, -1e9)
        return scores.softmax(1) @ h


class GAT(nn.Module):
    def __init__(self, n_in, hidden, heads, n_out):
        super().__init__()
        self.heads = nn.ModuleList(Attention(n_in, hidden) for _ in range(heads))
        self.last = Attention(hidden * heads, n_out)

    def forward(self, x, adj):
        x = F.elu(torch.cat([head(x, adj) for head in self.heads], dim=1))
        return self.last(x, adj)


degree_emb = nn.Embedding(8, 4)
model = GAT(num_words + 4, 8, 3, num_topics)
optimizer = torch.optim.Adam([*model.parameters(), *degree_emb.parameters()], lr=5e-3)
for epoch in range(4):
    features = torch.cat([words, degree_emb(degree.clamp(max=7))], dim=1)
    out = model(features, adj)
    loss = F.cross_entropy(out[train_mask], labels[train_mask])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    with torch.no_grad():
        scores = model(features, adj)
        print(epoch, F.cross_entropy(scores[val_mask], labels[val_mask]).item())
