# expect: refit
import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

rng = np.random.default_rng(4)
df = pl.DataFrame({"a": rng.normal(50, 9, 200), "b": rng.normal(3000, 800, 200)})
y = (df["a"] + df["b"] / 100 > 80).to_numpy()
z = (pl.all() - pl.all().mean()) / pl.all().std()
model = LogisticRegression().fit(df[:140].select(z), y[:140])
print(model.score(df[140:].select(z), y[140:]))
