import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(8)
cfg = {"bands": [1, 2, 3, 7], "crop": 16, "severities": 4, "nodata": 255, "regions": 3}


class BurnScenes(Dataset):
    def __init__(self):
        self.items = []
        for region, (h, w) in zip(
            [0, 1, 2, 1], [(24, 24), (24, 19), (24, 24), (17, 24)], strict=True
        ):
            severity = torch.randint(4, (h, w))
            severity[:2] = cfg["nodata"]
            self.items.append((torch.rand(13, h, w), torch.rand(13, h, w), severity, region))

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        pre, post, severity, region = self.items[index]
        pre, post = pre[cfg["bands"]], post[cfg["bands"]]
        c = cfg["crop"]
        return pre[:, :c, :c], post[:, :c, :c], severity[:c, :c], region


class SiamDiff(nn.Module):
    def __init__(self, bands):
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(bands, 12, 3, padding=1), nn.ReLU())
        self.region = nn.Embedding(cfg["regions"], 12)
        self.squeeze = nn.Sequential(nn.Linear(12, 3), nn.ReLU(), nn.Linear(3, 12), nn.Sigmoid())
        self.decoder = nn.Conv2d(12, cfg["severities"], 3, padding=1)

    def forward(self, pre, post, region):
        diff = (self.encoder(pre) - self.encoder(post)).abs()
        gate = self.squeeze(diff.mean((2, 3))) + self.region(region)
        return self.decoder(diff * gate[:, :, None, None])


def main():
    model = SiamDiff(len(cfg["bands"]))
    criterion = nn.CrossEntropyLoss(ignore_index=cfg["nodata"])
    optimizer = torch.optim.AdamW(model.parameters())
    for step, (pre, post, severity, region) in enumerate(DataLoader(BurnScenes(), 2)):
        out = model(pre, post, region)
        out = out.permute(0, 2, 3, 1).reshape(-1, cfg["severities"])
        loss = criterion(out, severity.reshape(-1))
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(step, loss.item())


if __name__ == "__main__":
    main()
