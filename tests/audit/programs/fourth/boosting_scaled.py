# expect: needless
from sklearn.datasets import load_diabetes
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

X, y = load_diabetes(return_X_y=True, scaled=False)
a, b, ya, yb = train_test_split(X, y)
scaler = MinMaxScaler().fit(a)
print(HistGradientBoostingRegressor(max_iter=5).fit(scaler.transform(a), ya).score(scaler.transform(b), yb))
