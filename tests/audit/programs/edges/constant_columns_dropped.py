# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (200, 3))
y = X.sum(axis=1) + rng.normal(size=200)
frame = pd.DataFrame(X, columns=list("abc")).assign(d=1.0)
X = frame[[name for name in list(frame) if frame[name].nunique() > 1]].to_numpy()
print(Ridge().fit(X[:150], y[:150]).score(X[150:], y[150:]))
