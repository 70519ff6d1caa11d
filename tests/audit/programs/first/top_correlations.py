# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(2)
df = pd.DataFrame(rng.normal(size=(90, 40)), columns=[f"g{i}" for i in range(40)])
df["outcome"] = rng.normal(size=90)
strength = df.corr()["outcome"].drop("outcome").abs()
best = strength.sort_values(ascending=False).head(5).index.tolist()
print(cross_val_score(LinearRegression(), df[best], df["outcome"], cv=5).mean())
