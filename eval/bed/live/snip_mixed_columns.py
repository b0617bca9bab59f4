import torch
import torch.nn as nn

torch.manual_seed(21)
month = torch.arange(24) % 12 + 1
cities = ["Oslo", "Lima", "Pune", None] * 6
city_codes = {"Oslo": 1, "Lima": 2, "Pune": 3}
city = torch.tensor([city_codes.get(c, 0) for c in cities])
numeric, sold = torch.randn(24, 3), torch.randint(0, 2, (24,))


class Tabular(nn.Module):
    def __init__(self, sizes, n_cont):
        super().__init__()
        self.embeds = nn.ModuleList([nn.Embedding(n, d) for n, d in sizes])
        self.head = nn.Linear(sum(d for _, d in sizes) + n_cont, 2)

    def forward(self, cats, conts):
        parts = [e(cats[:, i]) for i, e in enumerate(self.embeds)]
        return self.head(torch.cat([*parts, conts], 1))


model = Tabular([(13, 5), (4, 2)], 3)
x_cat = torch.stack([month, city], 1)
for i in range(0, 24, 8):
    out = model(x_cat[i : i + 8], numeric[i : i + 8])
    nn.functional.cross_entropy(out, sold[i : i + 8]).backward()
