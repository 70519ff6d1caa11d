# expect: unscaled

import random

X = [[1.0, random.uniform(500, 3000), random.randint(1, 5)] for _ in range(50)]
y = [0.2 * r[1] + 10 * r[2] for r in X]
t = [0.0] * 3
for _ in range(300):
    errs = [sum(t[j] * X[i][j] for j in range(3)) - y[i] for i in range(50)]
    t = [t[j] - 1e-7 * sum(errs[i] * X[i][j] for i in range(50)) / 50 for j in range(3)]
print(t)
