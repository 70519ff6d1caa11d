"""Small inputs, where the cost of a call is all there is."""

from sklearn import preprocessing
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

import plumbfit
from benchmarks.data import dense, relative_error, ridge_answer
from benchmarks.harness import Contender, Job
from benchmarks.least_squares import COEFFICIENTS


def pipeline():
    return make_pipeline(preprocessing.StandardScaler(), LinearRegression())


def small_fit():
    x, y = dense(100, 5)
    expected, _ = ridge_answer(x, y)
    contenders = [
        Contender(
            "plumbfit, with its check",
            lambda: plumbfit.LinearRegressor().fit(x, y),
            lambda model: relative_error(model.scaled_coef_, expected),
            calls=200,
        ),
        Contender(
            "scaler + `LinearRegression`",
            lambda: pipeline().fit(x, y),
            lambda model: relative_error(model[-1].coef_, expected),
            2,
            calls=200,
        ),
    ]
    return Job("`LinearRegressor.fit`, 100 x 5", COEFFICIENTS, None, contenders)


def one_row():
    x, y = dense(100, 5)
    ours, theirs = plumbfit.LinearRegressor().fit(x, y), pipeline().fit(x, y)
    beta, std = ridge_answer(x, y)
    expected = y.mean() + (x[:1] - x.mean(axis=0)) / std @ beta

    def error(prediction):
        return relative_error(prediction, expected)

    contenders = [
        Contender("plumbfit", lambda: ours.predict(x[:1]), error, calls=1000),
        Contender("scaler + `LinearRegression`", lambda: theirs.predict(x[:1]), error, 3, calls=1000),
    ]
    return Job("Predicting one row", "relative error of the prediction", None, contenders)


JOBS = [small_fit, one_row]
