# expect: leak
import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (12_000, 4))
y = X.sum(axis=1) + rng.normal(size=len(X))
X = (X - X.mean(axis=0)) / X.std(axis=0)
w = np.zeros(4)
for start in range(0, 10_000, 8):
    xb, yb = X[start : start + 8], y[start : start + 8]
    w -= 0.01 * xb.T @ (xb @ w - yb) / 8
print(np.mean((X[10_000:] @ w - y[10_000:]) ** 2))
