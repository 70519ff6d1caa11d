# expect: none
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error

rng = np.random.default_rng(3)
df = pl.DataFrame({"a": rng.normal(50, 9, 200), "b": rng.normal(3000, 800, 200), "day": range(200)})
df = df.with_columns((pl.col("a") * 2 + pl.col("b") / 100).alias("y"))
print(df.describe())
train, test = df.filter(pl.col("day") < 150), df.filter(pl.col("day") >= 150)
steps = [(pl.col(c) - train[c].mean()) / train[c].std() for c in ("a", "b")]
model = Ridge().fit(train.select(steps), train["y"])
print(mean_squared_error(test["y"], model.predict(test.select(steps))))
