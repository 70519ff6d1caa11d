# expect: none
import numpy as np
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import LabelEncoder, Normalizer

X, y = load_iris(return_X_y=True)
X = X / np.linalg.norm(X, axis=1, keepdims=True)
X = Normalizer().fit_transform(X - X.mean(axis=1, keepdims=True))
y = LabelEncoder().fit_transform(np.array(["a", "b", "c"])[y])
print(cross_val_score(KNeighborsClassifier(), X, y).mean())
