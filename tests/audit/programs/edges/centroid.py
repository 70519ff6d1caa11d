# expect: leak
import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True)
X = (X - X.mean(0)) / X.std(0)
a, b, ya, yb = train_test_split(X, y, random_state=0)
C = np.array([a[ya == k].mean(0) for k in range(3)])
p = np.linalg.norm(b[:, None, :] - C[None], axis=2).argmin(1)
print((p == yb).mean())
