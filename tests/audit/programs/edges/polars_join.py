# expect: leak
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge

rng = np.random.default_rng(3)
df = pl.DataFrame(
    {"k": rng.choice(list("abcdefgh"), 200), "b": rng.normal(30, 8, 200), "y": rng.normal(size=200)}
)
df = df.join(df.group_by("k").agg(pl.col("y").mean().alias("te")), on="k")
a, b = df.slice(0, 150), df.slice(150)
print(Ridge().fit(a[["te", "b"]], a["y"]).score(b[["te", "b"]], b["y"]))
