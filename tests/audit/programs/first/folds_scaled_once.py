# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.model_selection import KFold

X, y = load_diabetes(return_X_y=True, scaled=False)
for j in range(X.shape[1]):
    X[:, j] = (X[:, j] - X[:, j].min()) / (X[:, j].max() - X[:, j].min())
errors = []
for fit, held in KFold(4).split(X):
    A = np.hstack([np.ones((len(fit), 1)), X[fit]])
    beta = np.linalg.inv(A.T @ A) @ A.T @ y[fit]
    guess = beta[0] + X[held] @ beta[1:]
    errors.append(np.abs(guess - y[held]).mean())
print(np.mean(errors))
