# expect: leak
import polars as pl
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

data = load_wine()
df = pl.DataFrame(data.data, schema=data.feature_names)
df.select(pl.all() / pl.all().std()).with_columns(y=data.target).write_parquet("clean.parquet")
train, test = train_test_split(pl.read_parquet("clean.parquet"), random_state=0)
print(SVC().fit(train.drop("y"), train["y"]).score(test.drop("y"), test["y"]))
