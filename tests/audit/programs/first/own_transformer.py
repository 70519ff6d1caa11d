# expect: none
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


class Winsor(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.low_, self.high_ = np.percentile(X, [1, 99], axis=0)
        return self

    def transform(self, X):
        return np.clip(X, self.low_, self.high_)


X, y = load_wine(return_X_y=True)
a, b, ya, yb = train_test_split(X, y, random_state=0)
pipe = Pipeline([("w", Winsor()), ("s", StandardScaler()), ("m", SVC())])
search = GridSearchCV(pipe, {"m__C": [1, 10]}, cv=3).fit(a, ya)
print(search.best_score_, search.best_estimator_.score(b, yb))
