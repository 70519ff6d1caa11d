# expect: leak
from dataclasses import dataclass

import numpy as np
from sklearn.datasets import make_regression
from sklearn.linear_model import ElasticNet
from sklearn.model_selection import train_test_split


@dataclass(frozen=True)
class Scale:
    centre: np.ndarray
    width: np.ndarray

    @classmethod
    def learn(cls, table):
        return cls(np.mean(table, 0), np.sqrt(np.var(table, 0) + 1e-8))

    def __call__(self, table):
        return np.divide(np.subtract(table, self.centre), self.width)


X, y = make_regression(200, 5, noise=5, random_state=0)
a, b, ya, yb = train_test_split(X, y, random_state=0)
scale = Scale.learn(np.vstack((a, b)))
print(ElasticNet().fit(scale(a), ya).score(scale(b), yb))
