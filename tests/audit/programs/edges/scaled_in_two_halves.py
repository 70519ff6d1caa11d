# expect: refit
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

df = load_diabetes(as_frame=True).frame
m = np.arange(len(df)) < 300
f = ["bmi", "bp"]
df.loc[m, f] = StandardScaler().fit_transform(df.loc[m, f])
df.loc[~m, f] = StandardScaler().fit_transform(df.loc[~m, f])
print(Ridge().fit(df.loc[m, f], df.target[m]).score(df.loc[~m, f], df.target[~m]))
