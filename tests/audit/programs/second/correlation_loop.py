# expect: leak
import numpy as np

rng = np.random.default_rng(0)
X, y = rng.normal(size=(60, 200)), rng.normal(size=60)
strength = [abs(np.corrcoef(X[:, j], y)[0, 1]) for j in range(200)]
X = X[:, np.argsort(strength)[-8:]]
w = np.linalg.solve(X[:40].T @ X[:40], X[:40].T @ y[:40])
print(np.corrcoef(X[40:] @ w, y[40:])[0, 1])
