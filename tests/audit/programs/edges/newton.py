# expect: none
import numpy as np
from sklearn.datasets import load_wine

X, y = load_wine(return_X_y=True)
y = (y == 0) * 1.0
X = X[:, [10, 12]]
w = np.zeros(2)
for _ in range(15):
    p = 1 / (1 + np.exp(-X @ w))
    w -= np.linalg.solve((X.T * (p * (1 - p))) @ X, X.T @ (p - y))
print(w)
