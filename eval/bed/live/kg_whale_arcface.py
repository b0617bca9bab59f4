import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

CONFIG = {"seed": 2022, "img_size": 12, "embedding_size": 20, "batch_size": 5, "s": 30.0, "m": 0.3}
torch.manual_seed(CONFIG["seed"])
df = pd.DataFrame({"individual_id": [f"id{i}" for i in [0, 1, 2, 3, 4, 5, 6, 7] + [2, 5, 7] * 4]})
df["label"] = pd.factorize(df["individual_id"])[0]
df["kfold"] = df.index % 4
photos = [torch.rand(1 if i == 6 else 3, 14 + i % 3, 20) for i in range(len(df))]
df_train = df[df.kfold != 0]
CONFIG["num_classes"] = df["label"].nunique()


def load(i):
    img = photos[i].expand(3, -1, -1)
    return F.interpolate(img[None], size=(CONFIG["img_size"], CONFIG["img_size"]))[0]


class GeM(nn.Module):
    def __init__(self):
        super().__init__()
        self.p = nn.Parameter(torch.ones(1) * 3)

    def forward(self, x):
        return F.adaptive_avg_pool2d(x.clamp(min=1e-6).pow(self.p), 1).pow(1.0 / self.p)


class ArcMarginProduct(nn.Module):
    def __init__(self, in_features, out_features):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(out_features, in_features))

    def forward(self, x, label):
        cosine = F.linear(F.normalize(x), F.normalize(self.weight))
        phi = torch.cos(cosine.clamp(-0.99, 0.99).acos() + CONFIG["m"])
        is_target = label[:, None] == torch.arange(cosine.size(1))
        return torch.where(is_target, phi, cosine) * CONFIG["s"]


class HappyWhaleModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone = nn.Sequential(nn.Conv2d(3, 16, 3), nn.SiLU(), nn.Conv2d(16, 32, 3))
        self.pooling = GeM()
        self.embedding = nn.Linear(32, CONFIG["embedding_size"])
        self.fc = ArcMarginProduct(CONFIG["embedding_size"], CONFIG["num_classes"])

    def extract(self, images):
        return self.embedding(self.pooling(self.backbone(images)).flatten(1))

    def forward(self, images, labels):
        return self.fc(self.extract(images), labels)


model = HappyWhaleModel()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)
samples = [{"image": load(i), "label": label} for i, label in df_train["label"].items()]
centers = torch.zeros(CONFIG["num_classes"], CONFIG["embedding_size"])
for data in DataLoader(samples, batch_size=CONFIG["batch_size"]):
    images, labels = data["image"], data["label"]
    loss = nn.CrossEntropyLoss()(model(images, labels), labels)
    feats = model.extract(images)
    loss = loss + 0.01 * F.mse_loss(feats, centers[labels])
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    centers[labels] = 0.9 * centers[labels] + 0.1 * feats.detach()

with torch.inference_mode():
    gallery = F.normalize(model.extract(torch.stack([s["image"] for s in samples])))
    query = F.normalize(model.extract(torch.stack([load(i) for i in df.index[df.kfold == 0]])))
    print((query @ gallery.T).topk(5).indices)
