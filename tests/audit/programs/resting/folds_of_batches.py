# expect: leak
import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (12_000, 4))
y = X.sum(axis=1) + rng.normal(size=len(X))
X = (X - X.mean(axis=0)) / X.std(axis=0)
for held in np.array_split(np.arange(len(X)), 3):
    kept, w = np.setdiff1d(np.arange(len(X)), held), np.zeros(4)
    for start in range(0, len(kept), 8):
        rows = kept[start : start + 8]
        w -= 0.01 * X[rows].T @ (X[rows] @ w - y[rows]) / 8
    print(np.mean((X[held] @ w - y[held]) ** 2))
