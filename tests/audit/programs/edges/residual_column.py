# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

df = load_diabetes(as_frame=True).frame
f = ["bmi", "bp"]
df[f] = df[f].sub(df[f].mean()).div(df[f].std())
df["fold"] = np.arange(len(df)) % 4
m = Ridge().fit(df.query("fold>0")[f], df.query("fold>0").target)
df["p"] = m.predict(df[f])
df["e"] = (df.p - df.target).abs()
print(df.groupby("fold").e.mean())
