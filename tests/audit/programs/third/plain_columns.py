# expect: none
import random

from sklearn.linear_model import Ridge

random.seed(0)
rows = [[random.gauss(10 * j, j + 1) for j in range(8)] for _ in range(70)]
targets = [sum(row) + random.gauss(0, 1) for row in rows]
order = list(range(70))
random.shuffle(order)
fit, held = order[:50], order[50:]
low = [min(rows[i][j] for i in fit) for j in range(8)]
high = [max(rows[i][j] for i in fit) for j in range(8)]
scaled = [[(v - a) / (b - a) for v, a, b in zip(row, low, high, strict=True)] for row in rows]
model = Ridge().fit([scaled[i] for i in fit], [targets[i] for i in fit])
print(model.score([scaled[i] for i in held], [targets[i] for i in held]))
