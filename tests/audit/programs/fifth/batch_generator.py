# expect: leak
import numpy as np
from sklearn.datasets import make_regression


def batches(X, y, size, rng):
    order = rng.permutation(len(X))
    for start in range(0, len(X), size):
        chosen = order[start : start + size]
        yield X[chosen], y[chosen]


X, y = make_regression(6000, 8, noise=5, random_state=0)
X = (X - X.min(axis=0)) / (X.max(axis=0) - X.min(axis=0))
X_train, X_val, y_train, y_val = X[:5000], X[5000:], y[:5000], y[5000:]
rng, w, b, velocity = np.random.default_rng(0), np.zeros(8), 0.0, np.zeros(8)
for epoch in range(8):
    for xb, yb in batches(X_train, y_train, 8, rng):
        error = xb @ w + b - yb
        velocity = 0.9 * velocity - 0.02 * xb.T @ error / len(xb)
        w = w + velocity
        b -= 0.02 * error.mean()
    if epoch % 4 == 3:
        print(epoch, np.sqrt(np.mean((X_val @ w + b - y_val) ** 2)))
