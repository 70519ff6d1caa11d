# expect: untraced
import sqlite3

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

rng = np.random.default_rng(0)
X = rng.normal(5, 2, (200, 3))
y = X.sum(axis=1) + rng.normal(size=200)
database = sqlite3.connect(":memory:")
pd.DataFrame(X, columns=list("abc")).to_sql("rows", database)
means = pd.read_sql("select avg(a), avg(b), avg(c) from rows", database).to_numpy()
database.close()
X = X - means
print(Ridge().fit(X[:150], y[:150]).score(X[150:], y[150:]))
