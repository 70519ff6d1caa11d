# expect: leak
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split

from plumbfit import LinearRegressor, RobustScaler

X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = train_test_split(RobustScaler().fit_transform(X), y, random_state=0)
print(LinearRegressor(penalty="ridge").fit(a, ya).score(b, yb))
