# expect: refit
from sklearn.datasets import make_classification
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import train_test_split


class Scaler:
    def fit_transform(self, X):
        self.mean, self.std = X.mean(axis=0), X.std(axis=0)
        return (X - self.mean) / self.std


X, y = make_classification(200, 6, random_state=0)
a, b, ya, yb = train_test_split(X, y)
scaler = Scaler()
print(SGDClassifier().fit(scaler.fit_transform(a), ya).score(scaler.fit_transform(b), yb))
