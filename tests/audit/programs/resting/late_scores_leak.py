# expect: leak
import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (12_000, 4))
y = X.sum(axis=1) + rng.normal(size=len(X))
X = (X - X.mean(axis=0)) / X.std(axis=0)
w, errors = np.zeros(4), []
for start in range(0, 12_000, 8):
    xb, yb = X[start : start + 8], y[start : start + 8]
    if start < 10_000:
        w -= 0.01 * xb.T @ (xb @ w - yb) / 8
    else:
        errors.append(np.mean((xb @ w - yb) ** 2))
print(np.mean(errors))
