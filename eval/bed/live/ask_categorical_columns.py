import torch
import torch.nn as nn

torch.manual_seed(14)
n = 48
month = torch.arange(n) % 12 + 1
region = torch.randint(0, 4, (n,))
cats = torch.stack([region, month - 1], 1)
conts = torch.randn(n, 3)
grade = torch.tensor([3, 4, 5, 6, 7, 8])[torch.randperm(n) % 6]
levels, y = grade.unique(return_inverse=True)
emb_szs = [(4, 2), (12, 6)]


class TabularModel(nn.Module):
    def __init__(self, emb_szs, n_cont, out_sz):
        super().__init__()
        self.embeds = nn.ModuleList([nn.Embedding(ni, nf) for ni, nf in emb_szs])
        n_in = sum(nf for _, nf in emb_szs) + n_cont
        self.layers = nn.Sequential(nn.Linear(n_in, 20), nn.ReLU(), nn.Linear(20, out_sz))

    def forward(self, x_cat, x_cont):
        x = [e(x_cat[:, i]) for i, e in enumerate(self.embeds)]
        return self.layers(torch.cat([*x, x_cont], 1))


model = TabularModel(emb_szs, conts.shape[1], len(levels))
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters())
for idx in torch.randperm(n).split(16):
    y_pred = model(cats[idx], conts[idx])
    loss = criterion(y_pred, y[idx])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
