# expect: none

import random

random.seed(0)
data = [([random.gauss(k, 1), random.gauss(100 * k, 90)], k) for k in (0, 1) * 30]
train, test = data[:45], data[45:]
tops = [max(abs(x[j]) for x, _ in train) for j in range(2)]


def distance(p, q):
    return sum((u / top - v / top) ** 2 for u, v, top in zip(p, q, tops, strict=True))


def nearest(point):
    return min(train, key=lambda pair: distance(pair[0], point))[1]


print(sum(nearest(x) == label for x, label in test), sum(nearest(x) == label for x, label in train))
