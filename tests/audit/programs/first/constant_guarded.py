# expect: none
import numpy as np
from sklearn.linear_model import Lasso

rng = np.random.default_rng(6)
X = np.column_stack([np.ones(120), rng.normal(40, 9, 120), rng.normal(5, 1, 120)])
y = X[:, 1] + rng.normal(size=120)
mu, sd = X[:90].mean(axis=0), X[:90].std(axis=0)
sd[sd == 0] = 1
Z = (X - mu) / sd
print(Lasso(alpha=0.1).fit(Z[:90], y[:90]).score(Z[90:], y[90:]))
