# expect: none
import numpy as np
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils import resample

X, y = load_wine(return_X_y=True)
for seed in range(3):
    drawn = resample(np.arange(len(y)), random_state=seed)
    rest = np.setdiff1d(np.arange(len(y)), drawn)
    scaler = StandardScaler().fit(X[drawn])
    print(SVC().fit(scaler.transform(X[drawn]), y[drawn]).score(scaler.transform(X[rest]), y[rest]))
