# expect: none
import numpy as np
from sklearn.datasets import load_wine

X, y = load_wine(return_X_y=True)
A = np.c_[np.ones(len(X)), X[:, 1:]]
theta = np.linalg.inv(A[:120].T.dot(A[:120])).dot(A[:120].T).dot(X[:120, 0])
print(np.mean((A[120:].dot(theta) - X[120:, 0]) ** 2))
