import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(0)
rng = np.random.default_rng(0)
table = np.column_stack([rng.normal(size=(60, 4)), rng.integers(1, 4, 60)])
X = torch.FloatTensor(table[:, :-1])
y = torch.LongTensor(table[:, -1]) - 1
X_train, X_test, y_train, y_test = X[:48], X[48:], y[:48], y[48:]


class Model(nn.Module):
    def __init__(self, in_features=4, h1=8, h2=9, out_features=3):
        super().__init__()
        self.fc1 = nn.Linear(in_features, h1)
        self.fc2 = nn.Linear(h1, h2)
        self.out = nn.Linear(h2, out_features)

    def forward(self, x):
        x = F.relu(self.fc1(x))
        x = F.relu(self.fc2(x))
        return self.out(x)


model = Model()
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
total = 0
for epoch in range(5):
    y_pred = model(X_train)
    loss = criterion(y_pred, y_train)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    total += loss.item()
    print(epoch, total / (epoch + 1))

with torch.no_grad():
    y_eval = model(X_test)
    print(criterion(y_eval, y_test))
