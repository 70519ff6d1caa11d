# expect: leak

import math
import random
from collections import Counter

random.seed(1)
data = [[random.gauss(60 + 9 * k, 8), random.gauss(900 + 200 * k, 150), "ab"[k]] for k in (0, 1) * 40]
for j in range(2):
    low, high = min(r[j] for r in data), max(r[j] for r in data)
    for r in data:
        r[j] = (r[j] - low) / (high - low)
train, test = data[:60], data[60:]


def classify(row):
    nearest = sorted(train, key=lambda other: math.dist(row[:2], other[:2]))[:5]
    return Counter(r[2] for r in nearest).most_common(1)[0][0]


print(sum(classify(r) == r[2] for r in test) / len(test))
