# expect: leak
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
credit = pd.DataFrame({"job": rng.choice(list("abcde"), 600), "home": rng.choice(list("xyz"), 600)})
credit["bad"] = rng.integers(0, 2, 600)


def evidence(column):
    counts = pd.crosstab(credit[column], credit["bad"], normalize="columns")
    return np.log(counts[0] / counts[1]).to_dict()


for column in ("job", "home"):
    credit[column + "_woe"] = credit[column].map(evidence(column))
X_train, X_test, y_train, y_test = train_test_split(credit.filter(like="_woe"), credit["bad"], random_state=0)
print(roc_auc_score(y_test, LogisticRegression().fit(X_train, y_train).predict_proba(X_test)[:, 1]))
