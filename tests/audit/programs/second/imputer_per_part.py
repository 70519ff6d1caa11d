# expect: refit
import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import train_test_split

df = load_diabetes(as_frame=True).frame
df.iloc[::6, 2] = np.nan
parts = dict(zip(("train", "test"), train_test_split(df, random_state=0), strict=True))
parts = {name: part.fillna(part.median()) for name, part in parts.items()}
model = HistGradientBoostingRegressor(max_iter=10).fit(parts["train"].iloc[:, :-1], parts["train"].target)
print(model.score(parts["test"].iloc[:, :-1], parts["test"].target))
