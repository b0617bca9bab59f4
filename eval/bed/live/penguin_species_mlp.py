import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

np.random.seed(1)
torch.manual_seed(1)

# bill length, bill depth, flipper, mass, island, species
table = np.column_stack(
    [np.random.randn(60, 4), np.random.randint(0, 3, 60), np.random.randint(1, 4, 60)]
)
island = np.eye(3)[table[:, 4].astype(int)]
X = torch.tensor(np.hstack([table[:, :4], island]), dtype=torch.float32)
y = torch.tensor(table[:, -1] - 1, dtype=torch.long)
X = (X - X.mean(0)) / X.std(0)
X_train, X_test = X[:48], X[48:]
y_train, y_test = y[:48], y[48:]
loader = DataLoader(TensorDataset(X_train, y_train), batch_size=16, shuffle=True)


class Model(nn.Module):
    def __init__(self, in_features=7, h1=12, h2=9, out_features=3):
        super().__init__()
        self.fc1 = nn.Linear(in_features, h1)
        self.fc2 = nn.Linear(h1, h2)
        self.out = nn.Linear(h2, out_features)

    def forward(self, x):
        x = torch.relu(self.fc1(x))
        x = torch.relu(self.fc2(x))
        return self.out(x)


model = Model()
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
losses = []

for epoch in range(3):
    model.train()
    for xb, yb in loader:
        y_pred = model(xb)
        loss = loss_fn(y_pred, yb)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    model.eval()
    with torch.no_grad():
        test_pred = model(X_test)
        test_loss = loss_fn(test_pred, y_test)
    acc = (test_pred.argmax(1) == y_test).float().mean()
    print(f"Epoch {epoch} | test loss {test_loss:.3f} | acc {acc:.2f}")
