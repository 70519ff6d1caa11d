# expect: leak
import numpy as np
import polars as pl
from sklearn.linear_model import LinearRegression

rng = np.random.default_rng(0)
df = pl.DataFrame({"g": rng.integers(0, 4, 200), "x": rng.normal(size=200), "y": rng.normal(size=200)})
df = df.with_columns(pl.when(pl.col("x") > 1).then(None).otherwise(pl.col("x")).alias("x"))
df = df.with_columns(pl.col("x").fill_null(pl.col("x").median().over("g"))).with_row_index("id")
test = df.sample(50, seed=0)
train = df.join(test, on="id", how="anti")
model = LinearRegression().fit(train.select("x", "g"), train.get_column("y"))
out = test.with_columns(guess=model.predict(test.select("x", "g")))
print(out.select((pl.col("guess") - pl.col("y")).abs().mean()).item())
