# expect: none
import polars as pl
import polars.selectors as cs
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

data = load_diabetes(scaled=False)
df = pl.from_numpy(data.data, schema=data.feature_names).with_columns(y=pl.Series(data.target))
print(df.select((cs.numeric() - cs.numeric().mean()).abs().max()))
train, test = train_test_split(df.sort("age"), random_state=0)
scaler = StandardScaler().set_output(transform="polars")
model = Ridge().fit(scaler.fit_transform(train.drop("y")), train["y"])
print((test["y"] - model.predict(scaler.transform(test.drop("y")))).pow(2).mean())
