# expect: none
import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

rng = np.random.default_rng(0)
df = pd.DataFrame({"shop": rng.integers(0, 30, 300).astype(str), "x": rng.normal(0, 500, 300)})
y = df.x / 500 + rng.normal(size=300)
prep = make_column_transformer(
    (make_pipeline(TargetEncoder(), StandardScaler()), ["shop"]),
    (StandardScaler(), make_column_selector(dtype_include="number")),
)
guess = cross_val_predict(make_pipeline(prep, Ridge()), df, y)
print(mean_absolute_error(y, guess))
