# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

X, y = load_diabetes(return_X_y=True)
X[::5, 2] = np.nan
m = np.nanmean(X, axis=0)
i = np.where(np.isnan(X))
X[i] = np.take(m, i[1])
print(cross_val_score(Ridge(), X, y))
