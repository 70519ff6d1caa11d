# expect: none
from sklearn.datasets import load_diabetes
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import plumbfit

X, y = load_diabetes(return_X_y=True, scaled=False)
pipe = make_pipeline(plumbfit.StandardScaler(), plumbfit.LinearRegressor(penalty="lasso", scaler="none"))
print(cross_val_score(pipe, X, y, cv=3, scoring="neg_root_mean_squared_error"))
