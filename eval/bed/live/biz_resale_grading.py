from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset


@dataclass
class GraderConfig:
    n_brands: int = 7
    n_grades: int = 5
    n_categories: int = 3
    photos: int = 2
    batch_size: int = 4


class Listings(Dataset):
    def __init__(self, cfg, n=12):
        self.cfg = cfg
        self.rows = [
            {"photos": torch.rand(2 + i % 3, 3, 12, 12), "brand": i % 7, "stars": 1 + i % 5}
            for i in range(n)
        ]

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        row = self.rows[i]
        photos = row["photos"][: self.cfg.photos]
        return {"photos": photos, "brand": row["brand"], "grade": row["stars"] - 1, "kind": i % 3}


class Grader(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.vision = nn.Sequential(
            nn.Conv2d(3, 10, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
        )
        self.brand = nn.Embedding(cfg.n_brands, 4)
        self.trunk = nn.Sequential(nn.Linear(10 + 4, 18), nn.ReLU())
        self.grade = nn.Linear(18, cfg.n_grades)
        self.kind = nn.Linear(18, cfg.n_categories)

    def forward(self, photos, brand):
        b, k = photos.shape[:2]
        seen = self.vision(photos.flatten(0, 1)).view(b, k, -1).mean(1)
        shared = self.trunk(torch.cat([seen, self.brand(brand)], dim=1))
        return self.grade(shared), self.kind(shared)


def compute_losses(model, batch):
    grade, kind = model(batch["photos"], batch["brand"])
    return {
        "grade": F.cross_entropy(grade, batch["grade"]),
        "kind": F.cross_entropy(kind, batch["kind"]),
    }


class Experiment:
    def __init__(self, cfg):
        self.model = Grader(cfg)
        self.loader = DataLoader(Listings(cfg), batch_size=cfg.batch_size)
        self.optimizer = torch.optim.AdamW(self.model.parameters())

    def run(self):
        for batch in self.loader:
            self.optimizer.zero_grad()
            losses = compute_losses(self.model, batch)
            total = sum(losses.values())
            total.backward()
            self.optimizer.step()
            print({name: round(value.item(), 3) for name, value in losses.items()})


torch.manual_seed(12)
Experiment(GraderConfig()).run()
