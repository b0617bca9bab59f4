"""Scale, encode and regress house prices in a small pipeline, then test and cluster with SciPy."""

import numpy as np
import pandas as pd
from scipy import optimize, sparse, stats
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

rng = np.random.default_rng(6)
houses = pd.DataFrame({"area": rng.uniform(40, 200, 80), "rooms": rng.integers(1, 7, 80)})
houses["district"] = rng.choice(["north", "centre", "harbour"], 80)
houses["price"] = 3 * houses["area"] + 10 * houses["rooms"] + rng.normal(0, 15, 80)
houses.loc[[3, 30], "area"] = np.nan


class Scaler:
    def fit(self, X):
        self.mean_, self.scale_ = X.mean(axis=0), X.std(axis=0)
        return self

    def transform(self, X):
        return (X - self.mean_) / self.scale_


class Ridge:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        self.intercept_ = y.mean()
        gram = X.T @ X + self.alpha * np.eye(X.shape[1])
        self.coef_ = np.linalg.solve(gram, X.T @ (y - self.intercept_))
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_


def line(x, slope, offset):
    return slope * x + offset


houses = houses.dropna()
features = pd.get_dummies(houses.drop(columns=["price"]), columns=["district"])
X, y = features.to_numpy(dtype=float), houses["price"].to_numpy()
X_train, X_test, y_train, y_test = X[:60], X[60:], y[:60], y[60:]
scaler = Scaler().fit(X_train)
model = Ridge(alpha=0.5).fit(scaler.transform(X_train), y_train)
y_pred = model.predict(scaler.transform(X_test))
r, p_value = stats.pearsonr(y_test, y_pred)
print(r, p_value, pd.Series(model.coef_, index=features.columns))

params, covariance = optimize.curve_fit(line, houses["area"], houses["price"], p0=[1, 0])
north = houses.loc[houses["district"] == "north", "price"]
others = houses.loc[houses["district"] != "north", "price"]
print(params, stats.ttest_ind(north, others, equal_var=False).pvalue)

houses["cluster"] = fcluster(linkage(scaler.transform(X), method="ward"), 3, criterion="maxclust")
nearest = cdist(X_test[:1], X_train).argmin()
matrix = sparse.csr_matrix(X)
print(y_train[nearest], matrix.shape[0], matrix.toarray().max())
