# expect: leak
import random

from sklearn.linear_model import Ridge

age = [random.randint(18, 70) for _ in range(80)]
kids = [random.randint(0, 4) for _ in range(80)]
y = [a * 2 + k for a, k in zip(age, kids)]  # noqa: B905


def mm(v):
    lo, hi = min(v), max(v)
    return [(x - lo) / (hi - lo) for x in v]


X = list(zip(mm(age), mm(kids)))  # noqa: B905
print(Ridge().fit(X[:60], y[:60]).score(X[60:], y[60:]))
