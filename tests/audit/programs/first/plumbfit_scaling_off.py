# expect: unscaled
from sklearn.datasets import load_wine

from plumbfit import LinearRegressor

X, _ = load_wine(return_X_y=True)
print(LinearRegressor(penalty="ridge", alpha=0.1, scaler="none").fit(X[:, 1:], X[:, 0]).coef_)
