# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(3)
df = pd.DataFrame(
    {"k": rng.choice(["aa", "bb", None], 200), "b": rng.normal(30, 8, 200), "y": rng.normal(size=200)}
)
common = df.k.mode()[0]
df["k"] = df["k"].fillna(common)
print(cross_val_score(Ridge(), pd.get_dummies(df.drop(columns="y")), df.y))
