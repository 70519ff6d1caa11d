# expect: leak

import random

random.seed(2)
points = []
for _ in range(100):
    x = random.uniform(0, 500)
    points.append((x, 3 * x + random.gauss(0, 30)))
total = squares = 0
for x, _ in points:
    total += x
    squares += x * x
mean = total / len(points)
spread = (squares / len(points) - mean**2) ** 0.5
points = [((x - mean) / spread, y) for x, y in points]
train, test = points[:75], points[75:]
slope = level = 0.0
for _ in range(60):
    slope_step = sum((slope * x + level - y) * x for x, y in train) / 75
    level_step = sum(slope * x + level - y for x, y in train) / 75
    slope -= 0.2 * slope_step
    level -= 0.2 * level_step
print(sum((slope * x + level - y) ** 2 for x, y in test) / 25)
