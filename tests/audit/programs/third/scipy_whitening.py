# expect: untraced
# This is a refit, inside a function that `map` calls out of sight.
from scipy import stats
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True, as_frame=True)
parts = train_test_split(X, y, random_state=0)
a, b = map(stats.zscore, parts[:2])
print(SVC().fit(a, parts[2]).score(b, parts[3]))
