# expect: unscaled
from sklearn.datasets import load_wine
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline

X, y = load_wine(return_X_y=True)
print(Pipeline([("fill", SimpleImputer()), ("net", MLPClassifier(max_iter=20))]).fit(X, y).score(X, y))
