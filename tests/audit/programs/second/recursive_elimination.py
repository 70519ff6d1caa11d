# expect: leak
import numpy as np
from sklearn.datasets import make_classification
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

X, y = make_classification(120, 30, random_state=0)
ranking = RFE(LogisticRegression(), n_features_to_select=5, step=5).fit(X, y).ranking_
X = X[:, np.where(ranking == 1)[0]]
scores = [SVC().fit(X[a], y[a]).score(X[b], y[b]) for a, b in StratifiedKFold(3).split(X, y)]
print(sum(scores) / 3)
