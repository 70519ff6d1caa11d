# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes

X, y = load_diabetes(return_X_y=True, scaled=False)
D = np.column_stack([X, y])
D[:, :-1] /= np.abs(D[:, :-1]).max(axis=0)
np.random.shuffle(D)  # noqa: NPY002
a, b = D[:300], D[300:]
w = np.linalg.pinv(a[:, :-1]) @ a[:, -1]
print(np.sqrt(((b[:, :-1] @ w - b[:, -1]) ** 2).mean()))
