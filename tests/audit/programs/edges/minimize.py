# expect: leak
import numpy as np
from scipy.optimize import minimize
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True, scaled=False)
X = (X - np.median(X, 0)) / (np.percentile(X, 75, axis=0) - np.percentile(X, 25, axis=0))
a, b, ya, yb = train_test_split(X, y)
r = minimize(lambda t: np.mean((a @ t[1:] + t[0] - ya) ** 2), np.zeros(11))
print(r2_score(yb, b @ r.x[1:] + r.x[0]))
