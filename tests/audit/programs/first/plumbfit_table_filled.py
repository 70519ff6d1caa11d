# expect: leak
import numpy as np
from sklearn.datasets import load_diabetes

import plumbfit

df = load_diabetes(as_frame=True).frame
df.loc[::9, "bmi"] = np.nan
df.fillna({"bmi": df["bmi"].median()}, inplace=True)
print(plumbfit.fit(df, target="target").cv)
