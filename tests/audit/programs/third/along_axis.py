# expect: leak
import numpy as np
from sklearn.datasets import load_iris
from sklearn.svm import SVC

X, y = load_iris(return_X_y=True)
X = np.apply_along_axis(lambda column: column / column.max(), 0, X)
print(SVC().fit(X[::2], y[::2]).score(X[1::2], y[1::2]))
