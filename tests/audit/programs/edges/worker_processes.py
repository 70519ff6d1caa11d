# expect: untraced
from joblib import Parallel, delayed
from sklearn.datasets import load_wine
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
X = StandardScaler().fit_transform(X)


def one(a, b):
    return SVC().fit(X[a], y[a]).score(X[b], y[b])


print(Parallel(n_jobs=2)(delayed(one)(a, b) for a, b in KFold(3).split(X)))
