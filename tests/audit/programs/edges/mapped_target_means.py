# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(3)
df = pd.DataFrame(
    {"k": rng.choice(list("abcdefgh"), 200), "b": rng.normal(30, 8, 200), "y": rng.normal(size=200)}
)
d = df.groupby("k").y.mean().to_dict()
df["te"] = df.k.map(d)
print(cross_val_score(Ridge(), df[["te", "b"]], df.y))
