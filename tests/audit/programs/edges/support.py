# expect: leak
from sklearn.datasets import load_diabetes
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

X, y = load_diabetes(return_X_y=True, as_frame=True)
sel = SelectKBest(f_regression, k=3).fit(X, y)
X = X.loc[:, sel.get_support()]
print(cross_val_score(Ridge(), X, y))
