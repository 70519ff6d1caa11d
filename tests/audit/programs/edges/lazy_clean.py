# expect: none
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge

rng = np.random.default_rng(3)
lf = (
    pl.DataFrame({"a": rng.normal(50, 9, 200), "b": rng.normal(30, 8, 200), "y": rng.normal(size=200)})
    .lazy()
    .with_row_index()
)
a, b = lf.filter(pl.col("index") < 150).collect(), lf.filter(pl.col("index") >= 150).collect()
m, s = a.select("a", "b").mean(), a.select("a", "b").std()


def f(d):
    return d.select([(pl.col(c) - m[c][0]) / s[c].item() for c in ("a", "b")]).to_numpy()


print(Ridge().fit(f(a), a["y"]).score(f(b), b["y"]))
