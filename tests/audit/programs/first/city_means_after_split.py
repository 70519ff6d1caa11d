# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(1)
df = pd.DataFrame({"city": rng.choice(list("abcdefghijkl"), 300), "size": rng.normal(8, 2, 300)})
df["price"] = df["size"] * 3 + rng.normal(0, 2, 300)
df["z_for_chart"] = (df["size"] - df["size"].mean()) / df["size"].std()
train, test = train_test_split(df, random_state=0)
means = train.groupby("city").price.mean()
train = train.assign(code=train.city.map(means))
test = test.assign(code=test.city.map(means).fillna(train.price.mean()))
model = LinearRegression().fit(train[["size", "code"]], train.price)
print(mean_absolute_error(test.price, model.predict(test[["size", "code"]])))
