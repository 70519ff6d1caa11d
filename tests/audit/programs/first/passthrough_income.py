# expect: unscaled
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

rng = np.random.default_rng(7)
df = pd.DataFrame({"age": rng.normal(40, 9, 200), "income": rng.normal(5e4, 2e4, 200)})
df["plan"] = rng.choice(["x", "y"], 200)
y = df.age + rng.normal(0, 5, 200) > 40
prep = ColumnTransformer(
    [("n", StandardScaler(), ["age"]), ("c", OneHotEncoder(), ["plan"])], remainder="passthrough"
)
print(cross_val_score(make_pipeline(prep, KNeighborsClassifier()), df, y).mean())
