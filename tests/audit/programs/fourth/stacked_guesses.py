# expect: none
import numpy as np
from sklearn.base import clone
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsRegressor

X, y = load_diabetes(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
bases = [Ridge(), KNeighborsRegressor()]
inner = np.column_stack([cross_val_predict(model, a, ya) for model in bases])
outer = np.column_stack([clone(model).fit(a, ya).predict(b) for model in bases])
print(LinearRegression().fit(inner, ya).score(outer, yb))
