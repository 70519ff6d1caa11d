# expect: none
import numpy as np
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = X[:350], X[350:], y[:350], y[350:]
mu, sd, ym, ys = a.mean(0), a.std(0), ya.mean(), ya.std()
a, b, ta, tb = (a - mu) / sd, (b - mu) / sd, (ya - ym) / ys, (yb - ym) / ys
w = np.zeros(10)
for step in range(300):
    residual = a @ w - ta
    w -= 0.1 * a.T @ residual / len(a)
    if step % 100 == 0:
        print("cost", np.mean(residual**2) / 2)
print("RMSE", np.sqrt(np.mean((b @ w - tb) ** 2)) * ys)
print("R2", 1 - np.sum((b @ w - tb) ** 2) / np.sum((tb - tb.mean()) ** 2))
