# expect: leak
import numpy as np
from sklearn.datasets import load_iris

X, y = load_iris(return_X_y=True)
X = (X - X.min(0)) / np.ptp(X, axis=0)
rng = np.random.default_rng(0)
held = rng.random(len(X)) < 0.25
Y = np.eye(3)[y]
W1, W2 = rng.normal(0, 0.5, (4, 12)), rng.normal(0, 0.5, (12, 3))
for _ in range(400):
    H = np.tanh(X[~held] @ W1)
    E = np.exp(H @ W2)
    D = (E / E.sum(axis=1, keepdims=True) - Y[~held]) / len(H)
    W1 -= 0.5 * X[~held].T @ (D @ W2.T * (1 - H**2))
    W2 -= 0.5 * H.T @ D
print("accuracy", ((np.tanh(X[held] @ W1) @ W2).argmax(axis=1) == y[held]).mean())
