# expect: leak
import numpy as np

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (200, 3))
y = X.sum(axis=1) + rng.normal(size=200)
X = (X - X.mean(axis=0)) / X.std(axis=0)


def errors(w, rows, truth):
    return rows @ w - truth


w = np.zeros(3)
for _ in range(30):
    w -= 0.1 * X[:150].T @ errors(w, X[:150], y[:150]) / 150
print(np.mean(errors(w, X[150:], y[150:]) ** 2))
