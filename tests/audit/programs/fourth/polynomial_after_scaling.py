# expect: none
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

X, y = load_diabetes(return_X_y=True, scaled=False)
print(cross_val_score(make_pipeline(PolynomialFeatures(2), StandardScaler(), RidgeCV()), X, y, cv=3))
