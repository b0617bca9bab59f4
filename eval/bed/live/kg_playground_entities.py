import numpy as np
import pandas as pd
import torch
from torch import nn

torch.manual_seed(9)
rng = np.random.default_rng(9)
CATS, NUMS = ["course", "occupation"], ["age", "grade", "units"]


def make_frame(n, occupations):
    frame = pd.DataFrame(rng.normal(size=(n, 3)), columns=NUMS)
    frame["course"] = rng.choice([33, 171, 9003, 9500], n)
    frame["occupation"] = rng.choice(occupations, n)
    return frame


train, test = make_frame(50, list("abcde")), make_frame(15, list("abcdez"))
test.loc[2, "occupation"] = "z"
train["Target"] = rng.choice(["Dropout", "Enrolled", "Graduate"], 50)
y = train["Target"].map({"Dropout": 0, "Enrolled": 1, "Graduate": 2}).to_numpy()
for col in CATS:
    levels = {v: i + 1 for i, v in enumerate(sorted(train[col].unique()))}
    train[col] = train[col].map(levels)
    test[col] = test[col].map(levels).fillna(0).astype(int)
cardinalities = [train[col].nunique() + 1 for col in CATS]


class EntityClassifier(nn.Module):
    def __init__(self, cardinalities, n_cont, n_out, dim=4):
        super().__init__()
        self.embeds = nn.ModuleList(nn.Embedding(c, dim) for c in cardinalities)
        width = dim * len(cardinalities) + n_cont
        self.mlp = nn.Sequential(nn.Linear(width, 24), nn.Mish(), nn.Linear(24, n_out))

    def forward(self, frame):
        cats = torch.tensor(frame[CATS].to_numpy().copy())
        cont = torch.tensor(frame[NUMS].to_numpy().copy()).float()
        x = [emb(cats[:, i]) for i, emb in enumerate(self.embeds)]
        return self.mlp(torch.cat([*x, cont], 1))

    def fit(self, frame, target, epochs=3):
        optimizer = torch.optim.AdamW(self.parameters(), lr=3e-3)
        target = torch.tensor(target)
        for _ in range(epochs):
            logits = self(frame)
            loss = nn.functional.cross_entropy(logits, target)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return self

    @torch.no_grad()
    def predict_proba(self, frame):
        return self(frame).softmax(1).numpy()


model = EntityClassifier(cardinalities, len(NUMS), n_out=3).fit(train, y)
proba = model.predict_proba(test)

# second round with pseudo labels
confident = proba.max(1) > np.median(proba.max(1))
train_plus = pd.concat([train, test[confident]], ignore_index=True)
y_plus = np.concatenate([y, proba.argmax(1)[confident]])
model.fit(train_plus, y_plus)
print(model.predict_proba(test).argmax(1))
