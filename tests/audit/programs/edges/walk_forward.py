# expect: none
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(3)
X = rng.normal(size=(60, 3))
y = X.sum(1)
out = []
for t in range(30, 60):
    s = StandardScaler().fit(X[:t])
    out.append(Ridge().fit(s.transform(X[:t]), y[:t]).predict(s.transform(X[t : t + 1]))[0])
print(mean_squared_error(y[30:], out))
