# expect: nonfinite
import numpy as np

rng = np.random.default_rng(6)
X = np.column_stack([np.ones(120), rng.normal(40, 9, 120), rng.normal(5, 1, 120)])
y = X[:, 1] + rng.normal(size=120)
mu, sd = X[:90].mean(axis=0), X[:90].std(axis=0)
Z = (X - mu) / sd
w = np.zeros(3)
for _ in range(50):
    w -= 0.1 * Z[:90].T @ (Z[:90] @ w - y[:90]) / 90
print(np.mean((Z[90:] @ w - y[90:]) ** 2))
