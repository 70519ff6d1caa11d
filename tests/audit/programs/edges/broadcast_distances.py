# expect: leak
import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True)
X = (X - X.mean(0)) / X.std(0)
a, b, ya, yb = train_test_split(X, y, random_state=0)
d = ((b[:, None, :] - a[None]) ** 2).sum(-1)
p = ya[np.argsort(d, axis=1)[:, :3]].mean(1).round()
print((p == yb).mean())
