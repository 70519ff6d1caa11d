# expect: refit
from sklearn.datasets import load_wine
from sklearn.metrics import classification_report
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC


def standardise(frame):
    return frame.apply(lambda column: (column - column.mean()) / column.std())


X, y = load_wine(return_X_y=True, as_frame=True)
a, b, ya, yb = train_test_split(X, y, stratify=y)
svm = SVC().fit(standardise(a), ya)
print(classification_report(yb, svm.predict(standardise(b))))
