# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.decomposition import PCA

from plumbfit import LinearRegressor

X, y = load_diabetes(return_X_y=True)
Z = PCA(4).fit_transform(X)
model = LinearRegressor().fit(Z[:300], y[:300])
print(np.abs(Z[300:] @ model.coef_ + model.intercept_ - y[300:]).mean())
