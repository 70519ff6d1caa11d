# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, train_test_split

rng = np.random.default_rng(0)
df = pd.DataFrame({"zip": rng.integers(0, 10, 300), "y": rng.normal(size=300)})
train, test = (part.copy() for part in train_test_split(df, random_state=0))
train["code"] = 0.0
for fit, held in KFold(3).split(train):
    means = train.iloc[fit].groupby("zip").y.mean()
    train.iloc[held, 2] = train["zip"].iloc[held].map(means)
test["code"] = test["zip"].map(train.groupby("zip").y.mean())
print(Ridge().fit(train[["code"]], train.y).score(test[["code"]], test.y))
