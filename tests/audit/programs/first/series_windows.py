# expect: leak
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.preprocessing import MinMaxScaler

rng = np.random.default_rng(8)
series = (100 + np.cumsum(rng.normal(size=240))).reshape(-1, 1)
scaler = MinMaxScaler()
scaled = scaler.fit_transform(series)
X, y = [], []
for t in range(10, len(scaled)):
    X.append(scaled[t - 10 : t, 0])
    y.append(scaled[t, 0])
X, y = np.array(X), np.array(y)
guess = Ridge().fit(X[:180], y[:180]).predict(X[180:])
print(mean_absolute_error(series[190:], scaler.inverse_transform(guess.reshape(-1, 1))))
