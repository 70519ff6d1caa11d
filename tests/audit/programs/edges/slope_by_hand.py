# expect: leak
import numpy as np

rng = np.random.default_rng(0)
x = rng.normal(5, 2, 100)
y = 2 * x + rng.normal(size=100)
x = (x - x.mean()) / x.std()
a, b, ya, yb = x[:80], x[80:], y[:80], y[80:]
slope = np.sum((a - a.mean()) * (ya - ya.mean())) / np.sum((a - a.mean()) ** 2)
c = ya.mean() - slope * a.mean()
print(np.mean((slope * b + c - yb) ** 2))
