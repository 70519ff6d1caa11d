# expect: leak target-units
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

X, y = load_diabetes(return_X_y=True)
y = (y - y.mean()) / y.std()
print(-cross_val_score(Ridge(), X, y, scoring="neg_mean_squared_error").mean())
