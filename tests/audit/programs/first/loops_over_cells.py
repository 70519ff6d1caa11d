# expect: unscaled
import numpy as np


def gradient(X, y, w, b):
    m, n = X.shape
    dw, db = np.zeros(n), 0.0
    for i in range(m):
        err = (np.dot(X[i], w) + b) - y[i]
        for j in range(n):
            dw[j] = dw[j] + err * X[i, j]
        db = db + err
    return dw / m, db / m


rng = np.random.default_rng(5)
X = np.c_[rng.normal(1400, 400, 60), rng.integers(1, 5, 60), rng.uniform(5, 90, 60)]
y = X @ [0.27, -30, -1.4] + 220
w, b = np.zeros(3), 0.0
for _ in range(600):
    dw, db = gradient(X, y, w, b)
    w, b = w - 5e-7 * dw, b - 5e-7 * db
print(w, b)
