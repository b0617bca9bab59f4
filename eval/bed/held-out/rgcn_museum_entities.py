import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(0)
rs = np.random.RandomState(0)

# object, relation, object; the catalogue numbers have gaps
catalogue = np.sort(rs.choice(np.arange(100, 900), 30, replace=False))
raw = np.stack([catalogue, np.arange(30) % 3, rs.permutation(catalogue)], axis=1)
department = np.array([10, 20, 30, 40])[np.arange(30) % 4]
attributes = torch.randn(30, 7)

ids, ends = np.unique(raw[:, [0, 2]].ravel(), return_inverse=True)
head, tail = torch.tensor(ends).view(-1, 2).t()
rel = torch.tensor(raw[:, 1])
num_nodes, num_rels = len(ids), int(rel.max()) + 1
src, dst = torch.cat([head, tail]), torch.cat([tail, head])
etype = torch.cat([rel, rel + num_rels])
classes, y = np.unique(department, return_inverse=True)
y = torch.tensor(y)
train_idx = torch.arange(20)


class RelConv(nn.Module):
    def __init__(self, d_in, d_out):
        super().__init__()
        self.rel_emb = nn.Embedding(2 * num_rels, d_in)
        self.msg = nn.Linear(d_in, d_out)
        self.loop = nn.Linear(d_in, d_out)

    def forward(self, h):
        messages = self.msg(h[src] * self.rel_emb(etype))
        return self.loop(h).index_add(0, dst, messages)


class Net(nn.Module):
    def __init__(self, n_attr, n_class):
        super().__init__()
        self.node_emb = nn.Embedding(num_nodes, 9)
        self.conv1 = RelConv(9 + n_attr, 12)
        self.conv2 = RelConv(12, 12)
        self.classify = nn.Linear(12, n_class)

    def forward(self, nodes, x):
        h = torch.cat([self.node_emb(nodes), x], dim=1)
        return self.conv2(F.relu(self.conv1(h)))


net = Net(attributes.size(1), len(classes))
optimizer = torch.optim.Adam(net.parameters(), lr=0.01)
node_ids = torch.arange(num_nodes)
for _ in range(3):
    optimizer.zero_grad()
    z = net(node_ids, attributes)
    out = net.classify(z)
    loss = F.cross_entropy(out[train_idx], y[train_idx])
    loss.backward()
    optimizer.step()

# second stage: a link scorer on the learnt representations
z = net(node_ids, attributes).detach()
scorer = nn.Linear(24, num_rels)
link_opt = torch.optim.Adam(scorer.parameters(), lr=0.01)
neighbours = [dst[src == n] for n in range(num_nodes)]
context = torch.stack([z[nb].mean(0) for nb in neighbours])
for _ in range(3):
    link_opt.zero_grad()
    pair = torch.cat([z[head], context[tail]], dim=1)
    F.cross_entropy(scorer(pair), rel).backward()
    link_opt.step()
