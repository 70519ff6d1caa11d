# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

rng = np.random.default_rng(1)
df = pd.DataFrame({"city": rng.choice(list("abcdefghijkl"), 300), "size": rng.normal(8, 2, 300)})
df["price"] = df["size"] * 3 + rng.normal(0, 2, 300)
df["city_price"] = df.groupby("city")["price"].transform("mean")
train = df.sample(frac=0.8, random_state=0)
test = df.drop(train.index)
cols = ["size", "city_price"]
model = LinearRegression().fit(train[cols], train.price)
print(r2_score(test.price, model.predict(test[cols])))
