# expect: none
from sklearn.datasets import load_wine
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split

from plumbfit import LinearClassifier

X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
print(accuracy_score(yb, LinearClassifier(alpha=0.01).fit(a, ya).predict(b)))
