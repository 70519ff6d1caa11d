# expect: none
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso


def split(*arrays, share=0.25):
    keep = np.random.default_rng(0).random(len(arrays[0])) > share
    return [part for array in arrays for part in (array[keep], array[~keep])]


X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = split(X, y)
mu, sd = a.mean(0), a.std(0)
for part in (a, b):
    part -= mu
    part /= sd
print(Lasso().fit(a, ya).score(b, yb))
