# expect: none
import numpy as np
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True, scaled=False)
idx = np.arange(len(X))
np.random.shuffle(idx)  # noqa: NPY002
X, y = X[idx], y[idx]
a, b = np.split(X, [300])
ya, yb = np.split(y, [300])
mu = a.mean(0)
w, *_ = np.linalg.lstsq(np.c_[np.ones(300), a - mu], ya, rcond=None)
print(np.std(np.insert(b - mu, 0, 1, axis=1) @ w - yb))
