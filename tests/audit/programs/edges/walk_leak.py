# expect: leak
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(3)
X = rng.normal(size=(60, 3))
y = X.sum(1)
out = []
X = StandardScaler().fit_transform(X)
for t in range(30, 60):
    out.append(float(Ridge().fit(X[:t], y[:t]).predict([X[t]])[0]))  # noqa: PERF401
print(mean_squared_error(y[30:], out))
