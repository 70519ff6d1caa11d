# expect: leak
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge

rng = np.random.default_rng(3)
df = pl.DataFrame({"a": rng.normal(50, 9, 200), "b": rng.normal(3000, 800, 200)})
df = df.with_columns(y=pl.col("a") * 2 + pl.col("b") / 100 + pl.Series(rng.normal(size=200)))
df = df.with_columns([((pl.col(c) - pl.col(c).mean()) / pl.col(c).std()).alias(c) for c in ("a", "b")])
df = df.sample(fraction=1.0, shuffle=True, seed=1)
train, test = df.head(150), df.tail(50)
model = Ridge().fit(train.select("a", "b").to_numpy(), train["y"].to_numpy())
print(model.score(test.select("a", "b").to_numpy(), test["y"].to_numpy()))
