# expect: leak
import numpy as np
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

X, y = load_iris(return_X_y=True)
values, vectors = np.linalg.eigh(np.cov(X.T))
Z = X.dot(vectors[:, np.argsort(-values)[:2]])
print(cross_val_score(LogisticRegression(), Z, y).mean())
