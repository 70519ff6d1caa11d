# expect: none
import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

X, y = load_breast_cancer(return_X_y=True)
a, b, ya, yb = train_test_split(X, 2 * y - 1, random_state=0)
s = StandardScaler().fit(a)
a, b = s.transform(a), s.transform(b)
w = np.zeros(30)
for _ in range(5):
    for x, t in zip(a, ya):  # noqa: B905
        if t * (x @ w) <= 0:
            w += t * x
print(np.mean(np.sign(a @ w) == ya), np.mean(np.sign(b @ w) == yb))
