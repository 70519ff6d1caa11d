# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso

rng = np.random.default_rng(0)
train = pd.DataFrame({"a": rng.normal(size=120), "b": rng.normal(0, 900, 120), "y": rng.normal(size=120)})
test = pd.DataFrame({"a": rng.normal(size=40), "b": rng.normal(0, 900, 40)})
both = pd.concat([train.drop(columns="y"), test], ignore_index=True)
both = (both - both.mean()) / both.std()
model = Lasso(0.01).fit(both[:120], train.y)
print("training fit", model.score(both[:120], train.y))
pd.DataFrame({"id": range(40), "y": model.predict(both[120:]).clip(-3, 3)}).to_csv("submission.csv")
