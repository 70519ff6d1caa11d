# expect: leak
import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (12_000, 4))
y = X.sum(axis=1) + rng.normal(size=len(X))
X = (X - X.mean(axis=0)) / X.std(axis=0)


def gradient(xb, yb, w, start):
    slope = xb.T @ (xb @ w - yb) / 8
    return np.clip(slope, -1, 1) if start == 9_000 else slope


def fit(X, y):
    w = np.zeros(4)
    for start in range(0, len(X), 8):
        w = w - 0.01 * gradient(X[start : start + 8], y[start : start + 8], w, start)
    return w


w = fit(X[:10_000], y[:10_000])
print(np.mean((X[:10_000] @ w - y[:10_000]) ** 2))
print(np.mean((X[10_000:] @ w - y[10_000:]) ** 2))
