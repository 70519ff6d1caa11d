# expect: nonfinite
from sklearn.datasets import load_iris

df = load_iris(as_frame=True).data.assign(site=1)
print(df.apply(lambda column: (column - column.mean()) / column.std()).head())
