# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
df = pd.DataFrame({"zip": rng.integers(0, 25, 300), "y": rng.normal(size=300)})
stats = df.groupby("zip").y.agg(["mean", "count"])
smooth = (stats["mean"] * stats["count"] + 10 * df.y.mean()) / (stats["count"] + 10)
df["code"] = smooth.loc[df["zip"]].to_numpy()
a, b = train_test_split(df, random_state=0)
print(LinearRegression().fit(a[["code"]], a.y).score(b[["code"]], b.y))
