# expect: leak
import numpy as np
from sklearn.linear_model import LinearRegression

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (12_000, 4))
y = X.sum(axis=1) + rng.normal(size=len(X))
w = np.zeros(4)
for start in range(0, 12_000, 8):
    xb, yb = X[start : start + 8], y[start : start + 8]
    w -= 0.01 * xb.T @ (xb @ w - yb) / 8
stacked = (X @ w).reshape(-1, 1)
print(LinearRegression().fit(stacked[:10_000], y[:10_000]).score(stacked[10_000:], y[10_000:]))
