# expect: leak
import numpy as np
import statsmodels.api as sm
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

X, y = load_diabetes(return_X_y=True, as_frame=True)
kept = list(X.columns)
while True:
    p_values = sm.OLS(y, sm.add_constant(X[kept])).fit().pvalues.drop("const")
    if p_values.max() < 0.05:
        break
    kept.remove(p_values.idxmax())
print(kept, np.mean(cross_val_score(LinearRegression(), X[kept], y, cv=10)))
