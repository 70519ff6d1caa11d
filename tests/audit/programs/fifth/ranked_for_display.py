# expect: none
import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_wine
from sklearn.feature_selection import f_classif
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import RobustScaler
from sklearn.svm import SVC

X, y = load_wine(return_X_y=True, as_frame=True)
ranked = sorted(zip(X.columns, f_classif(X, y)[0], strict=True), key=lambda pair: -pair[1])
for name, strength in ranked[:5]:
    print(f"{name:30} {strength:.0f}")

numeric = X.describe().columns.tolist()
for name in numeric:
    X[name] = X[name].astype(np.float32)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
steps = [("scale", ColumnTransformer([("numbers", RobustScaler(), numeric)])), ("svc", SVC())]
search = GridSearchCV(Pipeline(steps), {"svc__C": [0.1, 1, 10]}, cv=3).fit(X_train, y_train)
print(search.best_params_, search.best_score_, search.score(X_test, y_test))
