# expect: refit

import math
import random

random.seed(3)
rows = [[random.gauss(50, 10), random.gauss(5, 2)] for _ in range(90)]
labels = [int(a / 10 + b / 2 > 7.5) for a, b in rows]


def normalise(table):
    lows = [min(row[j] for row in table) for j in range(2)]
    highs = [max(row[j] for row in table) for j in range(2)]
    return [[(row[j] - lows[j]) / (highs[j] - lows[j]) for j in range(2)] for row in table]


def probability(row, w):
    z = w[0]
    for j in range(2):
        z += w[j + 1] * row[j]
    return 1.0 / (1.0 + math.exp(-z))


train, test = normalise(rows[:60]), normalise(rows[60:])
w = [0.0, 0.0, 0.0]
for _ in range(30):
    for i in range(60):
        gap = labels[i] - probability(train[i], w)
        w[0] += 0.3 * gap
        for j in range(2):
            w[j + 1] += 0.3 * gap * train[i][j]
right = 0
for row, label in zip(test, labels[60:], strict=True):
    guess = 1 if probability(row, w) >= 0.5 else 0
    if guess == label:
        right += 1
print(right / 30)
