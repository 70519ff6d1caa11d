# expect: none
from sklearn.datasets import load_diabetes
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

X, y = load_diabetes(return_X_y=True)
a, b, ya, yb = train_test_split(X, y.reshape(-1, 1), random_state=0)
units = StandardScaler()
model = SVR().fit(a, units.fit_transform(ya).ravel())
print(r2_score(units.transform(yb), model.predict(b)))
print(mean_absolute_error(yb, units.inverse_transform(model.predict(b)[:, None])))
