# expect: leak
import numpy as np

rng = np.random.default_rng(0)
x = rng.normal(5, 2, 100)
y = 2 * x + rng.normal(size=100)
x = x / x.max()
f = np.poly1d(np.polyfit(x[:80], y[:80], 2))
print(np.mean((f(x[80:]) - y[80:]) ** 2))
