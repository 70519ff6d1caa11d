# expect: unscaled
import numpy as np
import polars as pl
from sklearn.cluster import KMeans

rng = np.random.default_rng(0)
df = pl.DataFrame(
    {"pay": rng.normal(5e4, 9e3, 200), "age": rng.integers(20, 60, 200), "year": rng.integers(0, 2, 200)}
)
old, new = df.partition_by("year", include_key=False)
print(KMeans(3, n_init=1).fit(old).score(new))
