# expect: none
import numpy as np
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = X[:300], X[300:], y[:300], y[300:]
mu, sd = a.mean(0), a.std(0)
u, s, vt = np.linalg.svd((a - mu) / sd, full_matrices=False)
for penalty in (0.1, 10):
    w = vt.T @ (s / (s**2 + penalty) * (u.T @ (ya - ya.mean())))
    print(np.mean((((b - mu) / sd) @ w + ya.mean() - yb) ** 2))
