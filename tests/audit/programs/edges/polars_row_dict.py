# expect: leak
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge

rng = np.random.default_rng(3)
df = pl.DataFrame({"a": rng.normal(50, 9, 200), "b": rng.normal(30, 8, 200), "y": rng.normal(size=200)})
mu = df.mean().row(0, named=True)
sd = df.std().to_dicts()[0]
df = df.with_columns((pl.col(c) - mu[c]) / sd[c] for c in ("a", "b"))
a, b = df[:150], df[150:]
print(Ridge().fit(a[["a", "b"]], a["y"]).score(b[["a", "b"]], b["y"]))
