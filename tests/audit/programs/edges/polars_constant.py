# expect: nonfinite
import numpy as np
import polars as pl

df = pl.DataFrame({"a": np.random.rand(50), "c": [2.0] * 50})  # noqa: NPY002
print(df.select((pl.all() - pl.all().min()) / (pl.all().max() - pl.all().min())))
