# expect: none
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(0)
df = pd.DataFrame({"a": rng.normal(0, 400, 300), "b": rng.normal(0, 90, 300), "flag": rng.random(300) < 0.05})
print(cross_val_score(Ridge(), df, df.a + rng.normal(size=300)).mean())
