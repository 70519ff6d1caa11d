# expect: none
import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

X, y = load_breast_cancer(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
mu, sd = a.mean(0), a.std(0)
a = (a - mu) / sd
b = (b - mu) / sd
ev, V = np.linalg.eigh(np.cov(a, rowvar=False))
V = V[:, ::-1]
print(LogisticRegression().fit(a @ V, ya).score(b @ V, yb))
