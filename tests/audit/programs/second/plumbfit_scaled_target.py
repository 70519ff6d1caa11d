# expect: target-units
from sklearn.datasets import load_diabetes
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

from plumbfit import LinearRegressor, StandardScaler

X, y = load_diabetes(return_X_y=True)
a, b, ya, yb = train_test_split(X, y[:, None], random_state=0)
units = StandardScaler().fit(ya)
model = LinearRegressor().fit(a, units.transform(ya)[:, 0])
results = {"mae": round(mean_absolute_error(units.transform(yb), model.predict(b)), 3)}
print(results)
