# expect: none
import pandas as pd
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

X, y = load_iris(return_X_y=True, as_frame=True)
X = pd.concat([X, X**2], axis=1, ignore_index=True)
X = X.apply(lambda row: (row - row.mean()) / row.std(), axis=1)
print(cross_val_score(RandomForestClassifier(10), X, y).mean())
