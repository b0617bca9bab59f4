import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class NetClassifier:
    def __init__(self, hidden=(32, 16), epochs=2, batch_size=32):
        self.hidden, self.epochs, self.batch_size = hidden, epochs, batch_size

    def _build(self, n_in, n_out):
        layers = []
        for width in self.hidden:
            layers += [nn.Linear(n_in, width), nn.ReLU()]
            n_in = width
        return nn.Sequential(*layers, nn.Linear(n_in, n_out))

    def fit(self, X, y):
        self.classes_, y = np.unique(y, return_inverse=True)
        X = torch.tensor(np.asarray(X), dtype=torch.float32)
        y = torch.tensor(y, dtype=torch.long)
        self.net_ = self._build(X.shape[1], len(self.classes_))
        optimizer = torch.optim.AdamW(self.net_.parameters())
        criterion = nn.CrossEntropyLoss()
        loader = DataLoader(TensorDataset(X, y), batch_size=self.batch_size, shuffle=True)
        self.history_ = []
        for _ in range(self.epochs):
            total = 0
            for xb, yb in loader:
                out = self.net_(xb)
                loss = criterion(out, yb)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                total += loss.item()
            self.history_.append(total / len(loader))
        return self

    def predict(self, X):
        with torch.no_grad():
            logits = self.net_(torch.tensor(np.asarray(X), dtype=torch.float32))
        return self.classes_[logits.argmax(-1).numpy()]


torch.manual_seed(8)
rng = np.random.default_rng(8)
columns = ["Elevation", "Aspect", "Slope", "Hydrology", "Roadways", "Hillshade", "FirePoints"]
plots = pd.DataFrame(rng.normal(size=(150, 7)), columns=columns)
plots.insert(0, "Id", range(150))
plots["Cover_Type"] = rng.choice([1, 2, 3, 5, 7], 150)
train, test = plots.iloc[:120], plots.iloc[120:].drop(columns="Cover_Type")

features, target = train[columns].to_numpy(), train["Cover_Type"].to_numpy()
for fold in np.array_split(rng.permutation(len(train)), 3):
    rest = np.setdiff1d(np.arange(len(train)), fold)
    clf = NetClassifier().fit(features[rest], target[rest])
    print((clf.predict(features[fold]) == target[fold]).mean())

submission = pd.DataFrame({"Id": test["Id"], "Cover_Type": clf.predict(test[columns])})
print(submission.head())
print(clf.predict(features[0].reshape(1, -1)))
