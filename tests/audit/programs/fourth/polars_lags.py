# expect: none
import numpy as np
import polars as pl
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(0)
df = pl.DataFrame({"y": rng.normal(size=150).cumsum()})
df = df.with_columns(lag=pl.col("y").shift(1), week=pl.col("y").shift(1).rolling_mean(7)).drop_nulls()
train, test = df.head(100), df.tail(-100)
scaler = StandardScaler().fit(train.drop("y"))
print(
    Ridge()
    .fit(scaler.transform(train.drop("y")), train["y"])
    .score(scaler.transform(test.drop("y")), test["y"])
)
