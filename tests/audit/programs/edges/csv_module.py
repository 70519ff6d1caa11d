# expect: leak
import csv
import statistics as st

import numpy as np
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True)
np.savetxt("w.csv", np.c_[X, y], delimiter=",")
rows = [[float(v) for v in r] for r in csv.reader(open("w.csv"))]  # noqa: PTH123, SIM115
labels = [int(r[-1]) for r in rows]
feats = [r[:-1] for r in rows]
for j in range(13):
    col = [r[j] for r in feats]
    m, s = st.mean(col), st.stdev(col)
    for r in feats:
        r[j] = (r[j] - m) / s
a, b, ya, yb = train_test_split(feats, labels, random_state=0)
p = SVC().fit(a, ya).predict(b).tolist()
print(sum(1 for u, v in zip(p, yb) if u == v) / len(yb))  # noqa: B905
