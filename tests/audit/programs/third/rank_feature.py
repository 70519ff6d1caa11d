# expect: leak
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge

df = load_diabetes(as_frame=True).frame
X = pd.DataFrame({"bmi": df.bmi.rank(pct=True), "bp": pd.qcut(df.bp, 4, labels=False)})
print(Ridge().fit(X[:300], df.target[:300]).score(X[300:], df.target[300:]))
