# expect: target-units
import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.svm import SVR

X, y = load_diabetes(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
low, high = ya.min(), ya.max()
ya, yb = (ya - low) / (high - low), (yb - low) / (high - low)
rows = []
for model in (Ridge(), SVR()):
    rows.append(  # noqa: PERF401
        {"model": type(model).__name__, "rmse": np.sqrt(mean_squared_error(yb, model.fit(a, ya).predict(b)))}
    )
print(pd.DataFrame(rows).sort_values("rmse").to_string())
