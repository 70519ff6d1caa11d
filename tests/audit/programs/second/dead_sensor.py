# expect: leak nonfinite
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(0)
df = pd.DataFrame({"a": rng.normal(size=100), "b": rng.normal(size=100), "sensor": 7.0})
y = df.a > 0
for name in df:
    df[name] = (df[name] - df[name].min()) / (df[name].max() - df[name].min())
print(cross_val_score(LogisticRegression(), df.fillna(0), y).mean())
