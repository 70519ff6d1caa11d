# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(3)
t = pd.DataFrame({"k": rng.integers(0, 100, 2000), "b": rng.normal(30, 8, 2000), "y": rng.normal(size=2000)})
df = t.groupby("k").agg(b=("b", "mean"), n=("b", "size"), y=("y", "sum")).reset_index()
df["lag"] = df.y.shift(1)
df["r"] = df.y.shift(1).rolling(3).mean()
df["e"] = df.b.expanding().max()
df.dropna(inplace=True)
df.reset_index(drop=True, inplace=True)
a, b = df[:70], df[70:]
c = ["b", "n", "lag", "r", "e"]
s = StandardScaler().fit(a[c])
print(Ridge().fit(s.transform(a[c]), a.y).score(s.transform(b[c]), b.y))
