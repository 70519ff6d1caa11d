# expect: leak
import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
links = X.corr().abs()
upper = links.where(np.triu(np.ones(links.shape), k=1).astype(bool))
repeats = [name for name in upper.columns if any(upper[name] > 0.95)]
print(cross_val_score(DecisionTreeClassifier(), X.drop(columns=repeats), y).mean())
