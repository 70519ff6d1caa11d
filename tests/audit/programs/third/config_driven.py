# expect: leak
import argparse

import numpy as np
from sklearn.datasets import load_wine
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import RobustScaler, StandardScaler
from sklearn.svm import SVC

parser = argparse.ArgumentParser()
parser.add_argument("--scaler", default="robust")
options = parser.parse_args()
SCALERS = {"robust": RobustScaler, "standard": StandardScaler}
bunch = load_wine()
features = SCALERS[options.scaler]().fit(bunch.data).transform(bunch.data).astype(np.float32)
fit, held = next(StratifiedShuffleSplit(test_size=0.3, random_state=0).split(features, bunch.target))
vote = VotingClassifier([("a", SVC()), ("b", LogisticRegression())]).fit(features[fit], bunch.target[fit])
print(accuracy_score(bunch.target[held], vote.predict(features[held])))
