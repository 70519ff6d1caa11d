# expect: leak
import pickle

import joblib
import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
joblib.dump(StandardScaler().fit(X), "s.joblib")
a, b, ya, yb = train_test_split(X, y)
np.savez("d.npz", a=a, b=b)
d = np.load("d.npz")
s = joblib.load("s.joblib")
m = SVC().fit(s.transform(d["a"]), ya)
with open("m.pkl", "wb") as f:  # noqa: PTH123
    pickle.dump(m, f)
with open("m.pkl", "rb") as f:  # noqa: PTH123
    m = pickle.load(f)
print(m.score(s.transform(d["b"]), yb))
