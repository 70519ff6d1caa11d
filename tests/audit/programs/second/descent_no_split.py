# expect: none
import numpy as np

rng = np.random.default_rng(0)
X = np.array([rng.normal(2000, 600, 50), rng.integers(1, 6, 50)]).T
y = X @ [0.1, 9]
mu, sigma = np.mean(X, axis=0), np.std(X, axis=0)
Z = (X - mu) / sigma
w, b = np.zeros(2), 0
for _ in range(3000):
    err = Z @ w + b - y
    w, b = w - 0.1 * Z.T @ err / 50, b - 0.1 * err.mean()
print("a new house:", np.dot((np.array([1200, 3]) - mu) / sigma, w) + b, np.mean(err**2))
