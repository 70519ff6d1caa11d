# expect: none
import numpy as np
import polars as pl
from sklearn.svm import SVR

rng = np.random.default_rng(0)
df = pl.DataFrame({"x": rng.normal(900, 200, 200), "u": rng.random(200), "y": rng.normal(size=200)})
df = df.with_columns(fit=pl.col("u") < 0.75)
seen = pl.col("x").filter(pl.col("fit"))
df = df.with_columns(z=(pl.col("x") - seen.mean()) / seen.std())
train, test = df.filter("fit"), df.filter(~pl.col("fit"))
print(SVR().fit(train[["z"]], train["y"]).score(test[["z"]], test["y"]))
