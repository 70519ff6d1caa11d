# expect: target-units
import numpy as np
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = X[:350], X[350:], y[:350], y[350:]
mu, sd, ym, ys = a.mean(0), a.std(0), ya.mean(), ya.std()
a, b, ya, yb = (a - mu) / sd, (b - mu) / sd, (ya - ym) / ys, (yb - ym) / ys
w = np.zeros(10)
for _ in range(300):
    w -= 0.1 * a.T @ (a @ w - ya) / len(a)
print(f"test MAE {np.abs(b @ w - yb).mean():.3f}")
