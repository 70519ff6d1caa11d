# expect: none
import numpy as np
from sklearn.linear_model import Ridge

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (200, 3))
y = X.sum(axis=1) + rng.normal(size=200)
low = X[0, 0]
for value in X[:150, 0]:
    if value < low:
        low = value
X[:, 0] = X[:, 0] - low
print(Ridge().fit(X[:150], y[:150]).score(X[150:], y[150:]))
