# expect: refit
import numpy as np
from sklearn.linear_model import Ridge

rng = np.random.default_rng(3)


def mk(n):
    X = rng.normal(size=(n, 3))
    return X, X.sum(1)


a, ya = mk(100)
b, yb = mk(100)
from sklearn.preprocessing import scale  # noqa: E402

print(Ridge().fit(scale(a), ya).score(scale(b), yb))
