import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(21)
CROP_CODES = [115, 131, 171, 311, 411]
SOILS = ["clay", "loam", "sand"]
parcels = []
for i in range(10):
    visits = 6 + i % 4
    days = torch.linspace(12, 366 if i == 7 else 340, visits).long()
    parcels.append(
        {"bands": torch.rand(visits, 10), "doy": days, "soil": i % 3, "crop": CROP_CODES[i % 5]}
    )


def add_ndvi(bands):
    red, nir = bands[:, 2:3], bands[:, 6:7]
    return torch.cat([bands, (nir - red) / (nir + red)], 1)


def collate(batch):
    x = pad_sequence([add_ndvi(p["bands"]) for p in batch], batch_first=True)
    doy = pad_sequence([p["doy"] for p in batch], batch_first=True, padding_value=0)
    soil = torch.tensor([p["soil"] for p in batch])
    y = torch.tensor([CROP_CODES.index(p["crop"]) for p in batch])
    return x, doy, soil, y


class TemporalEncoder(nn.Module):
    def __init__(self, n_features=11, d=16):
        super().__init__()
        self.project = nn.Linear(n_features, d)
        self.day = nn.Embedding(367, d)
        self.soil = nn.Embedding(len(SOILS), d)
        self.smooth = nn.Conv1d(d, d, 3, padding=1)
        self.gru = nn.GRU(d, d, batch_first=True, bidirectional=True)
        self.head = nn.Linear(2 * d, len(CROP_CODES))

    def forward(self, x, doy, soil):
        h = self.project(x) + self.day(doy) + self.soil(soil)[:, None]
        h = self.smooth(h.transpose(1, 2)).transpose(1, 2)
        out, _last = self.gru(h)
        return self.head(out.mean(1))


model = TemporalEncoder()
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
loader = DataLoader(parcels, batch_size=5, collate_fn=collate)
for epoch in range(2):
    for x, doy, soil, y in loader:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(x, doy, soil), y)
        loss.backward()
        optimizer.step()
    print("epoch", epoch, "loss", round(loss.item(), 3))
