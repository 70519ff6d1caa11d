# expect: leak
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(0)
raw = pl.LazyFrame(
    {
        "x": [None if i % 9 == 0 else float(v) for i, v in enumerate(rng.normal(size=120))],
        "y": rng.normal(size=120),
    }
)
df = raw.with_columns(pl.col("x").fill_null(strategy="mean")).collect().to_pandas()
print(cross_val_score(Ridge(), df[["x"]], df.y).mean())
