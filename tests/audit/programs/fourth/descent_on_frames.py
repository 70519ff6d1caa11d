# expect: unscaled
import pandas as pd
from sklearn.datasets import load_wine

df = load_wine(as_frame=True).data
X, y = df[["proline", "hue", "ash"]].assign(one=1.0), df.alcohol
theta = pd.Series(0.0, index=X.columns)
for _ in range(40):
    theta = theta - 1e-7 * X.T.dot(X.dot(theta) - y) / len(X)
print(theta)
