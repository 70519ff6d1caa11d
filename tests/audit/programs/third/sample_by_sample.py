# expect: unscaled
import numpy as np
from sklearn.datasets import load_wine

X, y = load_wine(return_X_y=True)
X, y = X[:, [4, 7, 12]], X[:, 0]
rng = np.random.default_rng(0)
w, b = np.zeros(3), 0.0
for _ in range(20):
    for i in rng.permutation(len(y)):
        gap = X[i].dot(w) + b - y[i]
        w -= 1e-7 * gap * X[i]
        b -= 1e-7 * gap
print(w)
