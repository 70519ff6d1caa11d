# expect: target-units
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

X, y = load_diabetes(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
scaler = MinMaxScaler().fit(ya.reshape(-1, 1))
model = Ridge().fit(a, scaler.transform(ya.reshape(-1, 1)))
gaps = model.predict(b) - scaler.transform(yb.reshape(-1, 1))
print("RMSE: {:.3f} dollars".format(np.sqrt(np.square(gaps).mean())))  # noqa: UP032
