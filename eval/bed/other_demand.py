"""Forecast daily electricity demand from its own past with pandas and least squares."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd

rng = np.random.default_rng(3)
days = pd.date_range("2023-01-01", periods=120, freq="D")
demand = 50 + 8 * np.sin(np.arange(120) * 2 * np.pi / 7) + rng.normal(size=120)
demand[[10, 47]] = np.nan
pd.DataFrame({"date": days.strftime("%d/%m/%Y"), "demand": demand}).to_csv("load.csv", index=False)

df = pd.read_csv("load.csv")
df["date"] = pd.to_datetime(df["date"], format="%d/%m/%Y")
df["weekday"] = df["date"].dt.dayofweek
df = df.set_index("date").sort_index()
df["demand"] = df["demand"].interpolate()
weekly = df["demand"].resample("W").mean()
df["trend"] = df["demand"].rolling(window=7).mean()
print(weekly.iloc[-1], df.loc["2023-02-14", "demand"])


def make_windows(values, lookback):
    X, y = [], []
    for i in range(len(values) - lookback):
        X.append(values[i : i + lookback])
        y.append(values[i + lookback])
    return np.array(X), np.array(y)


def rmse(actual, predicted):
    return np.sqrt(np.mean((actual - predicted) ** 2))


cutoff = datetime.strptime("2023-04-01", "%Y-%m-%d")
train, test = df[df.index < cutoff], df[df.index >= cutoff]
X_train, y_train = make_windows(train["demand"].values, 7)
X_test, y_test = make_windows(test["demand"].values, 7)
weights, *_ = np.linalg.lstsq(X_train, y_train, rcond=None)
predicted = X_test @ weights
print(f"RMSE {rmse(y_test, predicted):.2f}")
results = pd.DataFrame({"actual": y_test, "predicted": predicted}, index=test.index[7:])

history = df["demand"].tolist()
forecast = {}
for step in range(1, 8):
    value = float(np.dot(history[-7:], weights))
    history.append(value)
    forecast[df.index[-1] + timedelta(days=step)] = value
print(pd.Series(forecast).round(1), results.tail())
