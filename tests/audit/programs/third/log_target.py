# expect: none
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

X, y = load_diabetes(return_X_y=True)
a, b, ya, yb = train_test_split(X, np.log1p(y), random_state=0)
print(mean_absolute_error(np.expm1(yb), np.expm1(Ridge().fit(a, ya).predict(b))))
