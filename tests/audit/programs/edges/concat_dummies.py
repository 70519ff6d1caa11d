# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

rng = np.random.default_rng(3)


def mk(n):
    return pd.DataFrame(
        {"k": rng.choice(list("abcd"), n), "b": rng.normal(30, 8, n), "y": rng.normal(size=n)}
    )


tr, te = mk(100), mk(100)
full = pd.get_dummies(pd.concat([tr, te]), columns=["k"], dtype=float)
full = full[(full.b - full.b.mean()).abs() < 30 * full.b.std()]
tr, te = full.iloc[:100].copy(), full.iloc[100:].copy()
m = tr.b.mean()
s = tr.b.std()
for d in (tr, te):
    d["b"] -= m
    d["b"] /= s
print(Ridge().fit(tr.drop("y", axis=1), tr.y).score(te.drop("y", axis=1), te.y))
