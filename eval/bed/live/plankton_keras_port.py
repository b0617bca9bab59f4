"""The plankton convnet, moved over from tf.keras. compile() and fit() are kept as they were."""

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

np.random.seed(7)
torch.manual_seed(7)
num_classes = 5
img_rows, img_cols = 20, 20

x_train = np.random.randint(0, 256, (40, img_rows, img_cols, 3)).astype("float32") / 255
taxon = np.tile([1, 2, 3, 4, 5], 8)
y_train = taxon - 1


class Model(nn.Sequential):
    def compile(self, optimizer, loss):
        self.optimizer = optimizer
        self.loss = loss

    def fit(self, x, y, batch_size=32, epochs=1):
        loader = DataLoader(TensorDataset(x, y), batch_size=batch_size, shuffle=True)
        history = {"loss": []}
        for _ in range(epochs):
            for xb, yb in loader:
                self.optimizer.zero_grad()
                y_pred = self(xb)
                loss = self.loss(y_pred, yb)
                loss.backward()
                self.optimizer.step()
            history["loss"].append(loss.item())
        return history

    def predict(self, x):
        with torch.no_grad():
            return self(x).softmax(-1).numpy()


model = Model(
    nn.Conv2d(3, 16, 3, padding="same"),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Conv2d(16, 32, 3, padding="same"),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Linear(32 * 5 * 5, 64),
    nn.ReLU(),
    nn.Linear(64, num_classes),
)
model.compile(torch.optim.Adam(model.parameters()), nn.functional.cross_entropy)

X = torch.from_numpy(x_train).permute(0, 3, 1, 2)
Y = torch.from_numpy(y_train)
print(model.fit(X, Y, batch_size=8, epochs=2))

crops = [np.random.rand(20 + 3 * i, 24, 3).astype("float32") for i in range(3)]
crops = [torch.from_numpy(c).permute(2, 0, 1) for c in crops]
crops = [nn.functional.interpolate(c[None], size=(img_rows, img_cols))[0] for c in crops]
print(model.predict(torch.stack(crops)).argmax(1))
