# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import OneHotEncoder

rng = np.random.default_rng(0)
df = pd.DataFrame(
    {"kind": rng.choice(list("abcde"), 150), "x": rng.normal(size=150), "y": rng.normal(size=150)}
)
codes = OneHotEncoder(sparse_output=False).fit_transform(df[["kind"]])
df = df.join(pd.DataFrame(codes, columns=list("ABCDE"))).drop(columns="kind")
print(cross_val_score(Ridge(), df.drop(columns="y"), df.y).mean())
