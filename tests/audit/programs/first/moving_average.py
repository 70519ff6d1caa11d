# expect: none
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.preprocessing import MinMaxScaler

rng = np.random.default_rng(8)
sales = 100 + np.cumsum(rng.normal(size=240))
X = np.array([[sales[t - 1], sales[t - 7 : t].mean(), sales[t - 7 : t].std()] for t in range(7, 240)])
y = sales[7:]
scaler = MinMaxScaler().fit(X[:180])
model = Ridge().fit(scaler.transform(X[:180]), y[:180])
print(root_mean_squared_error(y[180:], model.predict(scaler.transform(X[180:]))))
