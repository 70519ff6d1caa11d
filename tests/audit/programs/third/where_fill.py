# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import PolynomialFeatures

X, y = load_diabetes(return_X_y=True)
X[::8, 3] = np.nan
X = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
a, b, ya, yb = train_test_split(PolynomialFeatures(2).fit_transform(X), y, random_state=0)
print(LinearRegression().fit(a, ya).score(b, yb))
