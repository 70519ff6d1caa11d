# expect: leak
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
X = X[X.var().nlargest(6).index]
print(cross_val_score(DecisionTreeClassifier(), X, y).mean())
