# expect: needless nonfinite
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

rng = np.random.default_rng(0)
df = pd.DataFrame({"x": rng.normal(size=100), "promo": [0] * 85 + [1] * 15, "y": rng.normal(size=100)})
train, test = df[:80], df[80:]
cols = ["x", "promo"]
a = (train[cols] - train[cols].mean()) / train[cols].std()
print(HistGradientBoostingRegressor(max_iter=3).fit(a[["x"]].round(), train.y).n_iter_)
