# expect: leak
import numpy as np
from sklearn.datasets import load_wine
from sklearn.neighbors import KNeighborsClassifier

X, y = load_wine(return_X_y=True)
logs = np.log(X)
_, _, vt = np.linalg.svd(logs, full_matrices=False)
scores = logs @ vt[:4].T
order = np.random.default_rng(0).permutation(len(y))
fit, held = order[:130], order[130:]
clf = KNeighborsClassifier().fit(scores[fit], y[fit])
print((clf.predict(scores[held]) == y[held]).mean())
