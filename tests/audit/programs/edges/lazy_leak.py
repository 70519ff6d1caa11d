# expect: leak
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(3)
pl.DataFrame({"a": rng.normal(50, 9, 200), "b": rng.normal(30, 8, 200), "y": rng.normal(size=200)}).write_csv(
    "d.csv"
)
df = (
    pl.scan_csv("d.csv")
    .drop_nulls()
    .with_columns((pl.col("a", "b") - pl.col("a", "b").mean()) / pl.col("a", "b").std())
    .collect()
)
a, b = train_test_split(df, random_state=0)
print(Ridge().fit(a.drop("y"), a["y"]).score(b.drop("y"), b["y"]))
