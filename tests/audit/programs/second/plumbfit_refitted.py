# expect: refit
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

import plumbfit

X, y = load_breast_cancer(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
model = plumbfit.LinearClassifier(alpha=0.01).fit(plumbfit.MinMaxScaler().fit_transform(a), ya)
print(model.score(plumbfit.MinMaxScaler().fit_transform(b), yb))
