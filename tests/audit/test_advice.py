import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor, RandomForestRegressor
from sklearn.linear_model import LassoCV, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from plumbfit import InputError, LinearRegressor
from plumbfit.scaling.advice import advice_for


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        ("k-NN", "knn"),
        ("Random Forests", "forest"),
        ("OLS", "least-squares"),
        (LassoCV(), "penalised"),
        (Ridge(alpha=0), "least-squares"),
        (LogisticRegression(C=np.inf), "gradient-descent"),
        (BaggingRegressor(), "forest"),
        (RandomForestRegressor(), "forest"),
        (GridSearchCV(make_pipeline(StandardScaler(), BaggingRegressor(SVR())), {}), "svm"),
        (LinearRegressor(penalty="ridge"), "self-scaling"),
        (LinearRegressor(scaler="none", solver="gd"), "gradient-descent"),
    ],
)
def test_kinds(given, kind):
    assert advice_for(given).kind == kind


@pytest.mark.parametrize(
    ("given", "hint"), [("forrest", "Did you mean 'forest'"), (GaussianNB(), "its kind")]
)
def test_unknown_kinds(given, hint):
    with pytest.raises(InputError, match=hint):
        advice_for(given)
