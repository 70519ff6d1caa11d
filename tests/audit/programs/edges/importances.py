# expect: leak
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

X, y = load_wine(return_X_y=True, as_frame=True)
imp = pd.Series(RandomForestClassifier(10).fit(X, y).feature_importances_, index=X.columns)
keep = [c for c in X.columns if imp[c] > 0.05]
print(cross_val_score(DecisionTreeClassifier(), X[keep], y))
