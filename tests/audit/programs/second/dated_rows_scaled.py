# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

rng = np.random.default_rng(0)
df = pd.DataFrame(
    {"load": 50 + rng.normal(size=300).cumsum()}, index=pd.date_range("2023-01-01", periods=300)
)
df["z"] = df["load"].transform(lambda s: (s - s.mean()) / s.std())
lags = pd.concat({f"lag{k}": df.z.shift(k) for k in (1, 2, 3)}, axis=1).dropna()
print(cross_val_score(Ridge(), lags, df["load"].loc[lags.index], cv=TimeSeriesSplit(3)))
