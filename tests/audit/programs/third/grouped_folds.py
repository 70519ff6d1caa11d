# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

rng = np.random.default_rng(0)
df = pd.DataFrame({"who": rng.integers(0, 20, 200), "x": rng.normal(9, 3, 200), "y": rng.normal(size=200)})
df["guess"] = np.nan
for fit, held in GroupKFold(4).split(df, groups=df.who):
    part, rest = df.iloc[fit], df.iloc[held]
    scaler = StandardScaler()
    model = Ridge().fit(scaler.fit_transform(part[["x"]]), part.y)
    df.loc[rest.index, "guess"] = model.predict(scaler.transform(rest[["x"]]))
print(mean_absolute_error(df.y, df.guess))
