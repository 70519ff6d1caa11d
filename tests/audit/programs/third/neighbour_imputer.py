# expect: leak
import numpy as np
from sklearn.datasets import load_wine
from sklearn.impute import KNNImputer
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

df = load_wine(as_frame=True).frame
df = df.mask(np.random.default_rng(0).random(df.shape) < 0.05).assign(target=df.target)
df.iloc[:, :-1] = KNNImputer().fit_transform(df.iloc[:, :-1])
print(cross_val_score(DecisionTreeClassifier(), df.iloc[:, :-1], df.iloc[:, -1]).mean())
