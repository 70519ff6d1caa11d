# expect: leak
from sklearn.datasets import make_regression
from sklearn.linear_model import SGDRegressor
from sklearn.preprocessing import StandardScaler

X, y = make_regression(600, 4, random_state=0)
scaler, model = StandardScaler(), SGDRegressor(random_state=0)
for start in range(0, 600, 100):
    scaler.partial_fit(X[start : start + 100])
for start in range(0, 500, 100):
    model.partial_fit(scaler.transform(X[start : start + 100]), y[start : start + 100])
print(model.score(scaler.transform(X[500:]), y[500:]))
