import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(6)
rng = np.random.default_rng(6)
columns = {
    "site": np.array([0, 1, 2, 3, 4, 5, 2, 1]),
    "sex": np.array([0, 1, 1, -1, 0, 1, 0, 0]),
    "numeric": rng.normal(size=(8, 3)).astype("float32"),
    "diagnosis": np.array([0, 2, 5, 0, 2, 6, 5, 0]),
}
pictures = [rng.random((14, 14, c), dtype="float32") for c in (3, 3, 4, 3, 3, 3, 3, 3)]


class LesionData(Dataset):
    def __init__(self, pictures, columns):
        self.pictures, self.numeric = pictures, columns["numeric"]
        self.codes = np.stack([columns["site"], columns["sex"] + 1], axis=1)
        self.classes, self.y = np.unique(columns["diagnosis"], return_inverse=True)

    def __len__(self):
        return len(self.y)

    def __getitem__(self, i):
        picture = self.pictures[i][..., :3].transpose(2, 0, 1)
        return picture, self.codes[i], self.numeric[i], self.y[i]


class FusionNet(nn.Module):
    def __init__(self, cardinalities, n_numeric, n_classes):
        super().__init__()
        self.cnn = nn.Sequential(
            nn.Conv2d(3, 10, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
        )
        self.embeddings = nn.ModuleList(nn.Embedding(n, 2) for n in cardinalities)
        self.meta = nn.Sequential(nn.Linear(2 * len(cardinalities) + n_numeric, 6), nn.ReLU())
        self.head = nn.Linear(16, n_classes)

    def forward(self, picture, codes, numeric):
        embedded = [emb(codes[:, i]) for i, emb in enumerate(self.embeddings)]
        meta = self.meta(torch.cat([*embedded, numeric], 1))
        return self.head(torch.cat([self.cnn(picture), meta], 1))


class Classifier:
    def __init__(self, net):
        self.net, self.loss_fn = net, nn.CrossEntropyLoss()

    def fit(self, data, epochs=2):
        optimizer = torch.optim.Adam(self.net.parameters())
        for _ in range(epochs):
            for *inputs, y in DataLoader(data, batch_size=4):
                optimizer.zero_grad()
                loss = self.loss_fn(self.net(*inputs), y)
                loss.backward()
                optimizer.step()
        return self

    def freeze(self, part):
        for p in part.parameters():
            p.requires_grad = False


data = LesionData(pictures, columns)
net = FusionNet([6, 3], n_numeric=3, n_classes=len(data.classes))
clf = Classifier(net).fit(data)
clf.freeze(net.cnn)
clf.fit(data, epochs=1)
