# expect: leak
import numpy as np
from sklearn.datasets import load_breast_cancer

X, y = load_breast_cancer(return_X_y=True)
X = X.T
Y = y.reshape(1, -1)
X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
A_, B_, Ya, Yb = X[:, :400], X[:, 400:], Y[:, :400], Y[:, 400:]
p = {"w": np.random.randn(30, 1) * 0.01, "b": 0}  # noqa: NPY002


def sig(z):
    return 1 / (1 + np.exp(-z))


for i in range(500):  # noqa: B007
    A = sig(np.dot(p["w"].T, A_) + p["b"])
    cost = -np.mean(Ya * np.log(A) + (1 - Ya) * np.log(1 - A))
    p["w"] = p["w"] - 0.1 * np.dot(A_, (A - Ya).T) / 400
    p["b"] -= 0.1 * np.sum(A - Ya) / 400
pred = sig(np.dot(p["w"].T, B_) + p["b"]) > 0.5
print(100 - np.mean(np.abs(pred - Yb)) * 100)
