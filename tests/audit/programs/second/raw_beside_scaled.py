# expect: unscaled
import numpy as np


def descend(X, y, rate):
    theta = np.zeros((X.shape[1], 1))
    history = []
    while len(history) < 200:
        residual = X.dot(theta) - y
        theta = theta - rate / len(y) * (X * residual).sum(axis=0).reshape(-1, 1)
        history.append(float((residual**2).mean()))
    return history[-1]


rng = np.random.default_rng(0)
X = np.array([rng.normal(2000, 600, 50), rng.integers(1, 6, 50)]).T
y = (X @ [0.1, 9]).reshape(-1, 1)
print(descend(X, y, 1e-8), descend((X - X.mean(0)) / X.std(0), y, 0.1))
