# expect: none
from sklearn.datasets import load_diabetes
from sklearn.metrics import root_mean_squared_error

from plumbfit import LinearRegressor

X, y = load_diabetes(return_X_y=True, scaled=False)
model = LinearRegressor(solver="gd", scale_target=True).fit(X[:300], y[:300])
print(root_mean_squared_error(y[300:], model.predict(X[300:])))
