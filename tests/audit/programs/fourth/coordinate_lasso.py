# expect: none
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = train_test_split(X, y, random_state=0)
mu, sd, level = a.mean(0), a.std(0), ya.mean()
a, b = (a - mu) / sd, (b - mu) / sd
w = np.zeros(10)
for _ in range(30):
    for j in range(10):
        rho = a[:, j] @ (ya - level - a @ w + w[j] * a[:, j]) / len(a)
        w[j] = np.sign(rho) * max(abs(rho) - 1, 0)
print(mean_squared_error(yb, b @ w + level))
