# expect: none
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

X, y = load_diabetes(return_X_y=True, scaled=False)
pooled = np.zeros(len(y))
for fit, held in KFold(5, shuffle=True, random_state=0).split(X):
    mu, sd = X[fit].mean(axis=0), X[fit].std(axis=0)
    model = Ridge().fit((X[fit] - mu) / sd, y[fit])
    pooled[held] = model.predict((X[held] - mu) / sd)
print(f"RMSE {np.sqrt(np.mean((pooled - y) ** 2)):.2f}")
