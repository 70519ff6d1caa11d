# expect: leak
from sklearn.datasets import load_breast_cancer
from sklearn.feature_selection import mutual_info_classif
from sklearn.model_selection import cross_validate
from sklearn.naive_bayes import GaussianNB

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
information = dict(zip(X.columns, mutual_info_classif(X, y, random_state=0), strict=True))
best = [name for name, _ in sorted(information.items(), key=lambda item: item[1], reverse=True)[:5]]
print(cross_validate(GaussianNB(), X[best], y, scoring="roc_auc")["test_score"].mean())
