# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True, scaled=False)
X = (X - X.mean(0)) / X.std(0)
a, b, ya, yb = train_test_split(X, y - 150, random_state=0)
w = np.zeros(10)
for _ in range(100):
    w -= 0.1 * np.einsum("ij,i->j", a, np.einsum("ij,j->i", a, w) - ya) / len(a)
print(np.linalg.norm(np.einsum("ij,j->i", b, w) - yb))
