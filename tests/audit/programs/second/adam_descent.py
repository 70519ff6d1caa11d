# expect: none
import numpy as np
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True, scaled=False)
rng = np.random.default_rng(0)
order = rng.permutation(len(X))
fit, held = order[:350], order[350:]
Z = np.c_[np.ones(len(X)), (X - X[fit].mean(0)) / X[fit].std(0)]
w, m, v = np.zeros(11), np.zeros(11), np.zeros(11)
for t in range(1, 400):
    batch = rng.choice(fit, 16)
    g = 2 * Z[batch].T.dot(Z[batch].dot(w) - y[batch]) / 16
    m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
    w = w - 2 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    if t % 100 == 0:
        print(np.mean((Z[fit] @ w - y[fit]) ** 2), np.mean((Z[held] @ w - y[held]) ** 2))
