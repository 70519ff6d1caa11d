# expect: leak
import numpy as np
from sklearn.linear_model import Ridge

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (200, 3))
y = X.sum(axis=1) + rng.normal(size=200)
X[np.abs(X - X.mean()) > 2 * X.std()] = 9.0
print(Ridge().fit(X[:150], y[:150]).score(X[150:], y[150:]))
