# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

rng = np.random.default_rng(0)
df = pd.DataFrame(
    {"load": 50 + rng.normal(size=300).cumsum()}, index=pd.date_range("2023-01-01", periods=300)
)
df["yesterday"] = df["load"].shift()
df["week"] = df["load"].shift().rolling(7).mean()
df["weekday"] = df.index.dayofweek
df = df.dropna()
train, test = df.loc[:"2023-08-31"], df.loc["2023-09-01":]
cols = ["yesterday", "week", "weekday"]
stats = train[cols].agg(["mean", "std"])
model = Ridge().fit((train[cols] - stats.loc["mean"]) / stats.loc["std"], train["load"])
guess = pd.Series(model.predict((test[cols] - stats.loc["mean"]) / stats.loc["std"]), index=test.index)
print((guess - test["load"]).abs().mean())
