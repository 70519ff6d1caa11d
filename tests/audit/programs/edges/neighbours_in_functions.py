# expect: leak
from math import sqrt
from random import randrange

from sklearn.datasets import load_iris

X, y = load_iris(return_X_y=True)
ds = [list(map(float, r)) + [int(t)] for r, t in zip(X, y)]  # noqa: B905, RUF005
mm = []
for i in range(4):
    cv = [row[i] for row in ds]
    mm.append([min(cv), max(cv)])
for row in ds:
    for i in range(4):
        row[i] = (row[i] - mm[i][0]) / (mm[i][1] - mm[i][0])
cp = list(ds)
test = []
while len(test) < 30:
    test.append(cp.pop(randrange(len(cp))))


def dist(a, b):
    d = 0.0
    for i in range(len(a) - 1):
        d += (a[i] - b[i]) ** 2
    return sqrt(d)


def nb(train, row, k):
    ds_ = [(t, dist(row, t)) for t in train]
    ds_.sort(key=lambda t: t[1])
    return [ds_[i][0] for i in range(k)]


def pc(train, row, k):
    o = [r[-1] for r in nb(train, row, k)]
    return max(set(o), key=o.count)


pred = []
for row in test:
    out = pc(cp, row, 3)
    pred.append(out)
act = [r[-1] for r in test]
c = 0
for i in range(len(act)):
    if act[i] == pred[i]:
        c += 1
print(c)
