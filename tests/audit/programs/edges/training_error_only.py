# expect: none
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

df = load_diabetes(as_frame=True).frame
f = ["bmi", "bp"]
a = df[df.sex > 0].copy()
b = df[df.sex < 0].copy()
a[f] = StandardScaler().fit_transform(a[f])
m = Ridge().fit(a[f], a.target)
print(mean_squared_error(a.target, m.predict(a[f])))
