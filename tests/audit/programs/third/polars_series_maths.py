# expect: leak
import polars as pl
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

data = load_diabetes(scaled=False)
df = pl.from_numpy(data.data, schema=data.feature_names)
for name in df.columns:
    column = df[name]
    df = df.with_columns((column - column.min()) / (column.max() - column.min()))
print(cross_val_score(Ridge(), df, data.target).mean())
