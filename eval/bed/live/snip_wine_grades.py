import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(12)
rng = np.random.default_rng(12)
table = np.column_stack([rng.normal(size=(30, 11)), np.arange(30) % 6 + 3])
X = torch.FloatTensor(table[:, :-1])
classes, codes = np.unique(table[:, -1], return_inverse=True)
y = torch.LongTensor(codes)
X_train, X_test, y_train, y_test = X[:24], X[24:], y[:24], y[24:]

model = nn.Sequential(nn.Linear(11, 20), nn.ReLU(), nn.Linear(20, len(classes)))
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

for _ in range(5):
    y_pred = model(X_train)
    loss = loss_fn(y_pred, y_train)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

print(loss_fn(model(X_test), y_test).item())
