"""A two-layer classifier written by hand in NumPy."""

import numpy as np

rng = np.random.default_rng(1)
y = rng.integers(0, 3, 120)
X = rng.normal(size=(120, 8)) + y[:, None]
X = (X - X.mean(axis=0)) / X.std(axis=0)
split = int(0.8 * len(X))
X_train, X_test, y_train, y_test = X[:split], X[split:], y[:split], y[split:]


def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


class Network:
    def __init__(self, n_in, n_hidden, n_out):
        self.params = {
            "W1": rng.normal(size=(n_in, n_hidden)) * 0.1,
            "b1": np.zeros((1, n_hidden)),
            "W2": rng.normal(size=(n_hidden, n_out)) * 0.1,
            "b2": np.zeros((1, n_out)),
        }

    def forward(self, x):
        hidden = np.maximum(0, np.dot(x, self.params["W1"]) + self.params["b1"])
        probs = softmax(hidden @ self.params["W2"] + self.params["b2"])
        return probs, hidden

    def backward(self, x, hidden, probs, targets):
        dz2 = (probs - targets) / x.shape[0]
        dz1 = (dz2 @ self.params["W2"].T) * (hidden > 0)
        grads = {"W1": x.T @ dz1, "b1": dz1.sum(axis=0), "W2": hidden.T @ dz2, "b2": dz2.sum(0)}
        return grads

    def step(self, grads, lr):
        for name, grad in grads.items():
            self.params[name] -= lr * grad


model = Network(8, 16, 3)
losses = []
for epoch in range(5):
    order = rng.permutation(len(X_train))
    for start in range(0, len(order), 32):
        batch = order[start : start + 32]
        inputs, targets = X_train[batch], np.eye(3)[y_train[batch]]
        probs, hidden = model.forward(inputs)
        loss = -np.mean(np.sum(targets * np.log(probs + 1e-9), axis=1))
        model.step(model.backward(inputs, hidden, probs, targets), lr=0.5)
        losses.append(loss)
    print(f"epoch {epoch}: loss {np.mean(losses):.3f}")

predictions = model.forward(X_test)[0].argmax(axis=1)
print("accuracy", np.mean(predictions == y_test))
print(model.forward(X_test[0].reshape(1, -1))[0])
np.savez("weights.npz", **model.params)
print(np.load("weights.npz")["W1"].shape)
