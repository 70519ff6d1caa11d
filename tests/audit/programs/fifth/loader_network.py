# expect: leak
import numpy as np


class Loader:
    def __init__(self, X, y, size):
        self.X, self.y, self.size = X, y, size

    def __iter__(self):
        for start in range(0, len(self.X), self.size):
            yield self.X[start : start + self.size], self.y[start : start + self.size]


def run(loader, weights, rate=None):
    total = count = 0
    for xb, yb in loader:
        hidden = np.tanh(xb @ weights["in"])
        error = hidden @ weights["out"] - yb
        total, count = total + np.sum(error**2), count + len(xb)
        if rate:
            back = np.outer(error, weights["out"]) * (1 - hidden**2)
            weights["out"] -= rate * hidden.T @ error / len(xb)
            weights["in"] -= rate * xb.T @ back / len(xb)
    return total / count


rng = np.random.default_rng(0)
X = rng.normal(10, 3, (8000, 5))
y = np.sin(X[:, 0] / 3) + rng.normal(0, 0.1, len(X))
X = (X - np.mean(X, axis=0)) / np.std(X, axis=0)
weights = {"in": rng.normal(0, 0.3, (5, 8)), "out": rng.normal(0, 0.3, 8)}
for _ in range(3):
    print("train", run(Loader(X[:6400], y[:6400], 8), weights, 0.05))
print("test", run(Loader(X[6400:], y[6400:], 8), weights))
