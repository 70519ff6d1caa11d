# expect: refit
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
print(make_pipeline(FunctionTransformer(lambda A: (A - A.mean(0)) / A.std(0)), SVC()).fit(a, ya).score(b, yb))
