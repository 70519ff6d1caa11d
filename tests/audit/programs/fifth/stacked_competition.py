# expect: leak unscaled
import numpy as np
import pandas as pd
from scipy.stats import skew
from sklearn.linear_model import Lasso
from sklearn.model_selection import KFold, cross_val_score

rng = np.random.default_rng(0)
homes = pd.DataFrame({"area": rng.lognormal(7, 0.4, 300), "front": rng.normal(7, 1, 300)})
homes["zone"] = rng.choice(["RL", "RM", "FV"], 300)
homes["price"] = homes["area"] * 100 * rng.lognormal(0, 0.1, 300)
homes.loc[::6, "front"] = np.nan
train, test = homes.iloc[:200], homes.iloc[200:].drop(columns="price")

everything = pd.concat((train.loc[:, "area":"zone"], test))
numeric = everything.dtypes[everything.dtypes == "float64"].index
skewed = train[numeric].apply(lambda column: skew(column.dropna()))
everything[skewed[skewed > 0.75].index] = np.log1p(everything[skewed[skewed > 0.75].index])
everything = pd.get_dummies(everything)
everything = everything.fillna(everything.mean())
X = everything[: train.shape[0]]
scores = cross_val_score(
    Lasso(0.001), X, np.log1p(train.price), cv=KFold(5), scoring="neg_mean_squared_error"
)
print(np.sqrt(-scores).mean())
