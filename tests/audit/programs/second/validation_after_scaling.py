# expect: leak
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

X, y = load_diabetes(return_X_y=True, scaled=False)
rest, test, y_rest, y_test = train_test_split(X, y, random_state=0)
rest = StandardScaler().fit_transform(rest)
train, val, y_train, y_val = train_test_split(rest, y_rest, random_state=0)
print(KNeighborsRegressor().fit(train, y_train).score(val, y_val))
