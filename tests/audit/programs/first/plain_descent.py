# expect: leak

import random

random.seed(0)
rows = [[random.gauss(1500, 400), random.uniform(1, 60)] for _ in range(80)]
prices = [0.2 * size - age + random.gauss(0, 9) for size, age in rows]
columns = list(zip(*rows, strict=True))
means = [sum(c) / len(c) for c in columns]
spreads = [(sum((v - m) ** 2 for v in c) / len(c)) ** 0.5 for c, m in zip(columns, means, strict=True)]
scaled = [[(v - m) / s for v, m, s in zip(row, means, spreads, strict=True)] for row in rows]
w, b = [0.0, 0.0], 0.0
for _ in range(100):
    for x, target in zip(scaled[:60], prices[:60], strict=True):
        error = b + sum(wj * xj for wj, xj in zip(w, x, strict=True)) - target
        w = [wj - 0.01 * error * xj for wj, xj in zip(w, x, strict=True)]
        b -= 0.01 * error
total = 0.0
for x, target in zip(scaled[60:], prices[60:], strict=True):
    total += (b + w[0] * x[0] + w[1] * x[1] - target) ** 2
print((total / 20) ** 0.5)
