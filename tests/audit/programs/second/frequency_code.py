# expect: leak
import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeRegressor

rng = np.random.default_rng(0)
df = pd.DataFrame(
    {"shop": rng.integers(0, 30, 300).astype(str), "x": rng.normal(size=300), "y": rng.normal(size=300)}
)
df = df.assign(share=lambda d: d.shop.map(d.shop.value_counts(normalize=True)))
print(cross_val_score(DecisionTreeRegressor(max_depth=3), df[["share", "x"]], df.y).mean())
