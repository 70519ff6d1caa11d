"""`LinearRegressor` across shapes, layouts and containers."""

import numpy as np
import pandas as pd
import polars as pl
from sklearn.linear_model import LinearRegression

import plumbfit
from benchmarks.data import dense, relative_error, ridge_answer
from benchmarks.harness import Contender, Job
from benchmarks.least_squares import least_squares_job
from benchmarks.small import pipeline

SHAPES = {
    "3,000 x 12": (3000, 12),
    "80k x 25": (80_000, 25),
    "10M x 3": (10_000_000, 3),
    "50k x 400": (50_000, 400),
    "10k x 2,000": (10_000, 2000),
}


def shapes():
    for name, shape in SHAPES.items():
        yield least_squares_job(name, *dense(*shape))


def layouts():
    x, y = dense(600_000, 45)
    yield least_squares_job("600k x 45", x, y)
    yield least_squares_job("the same in Fortran order", np.asfortranarray(x), y)
    yield least_squares_job("the same in float32", x.astype(np.float32), y.astype(np.float32))
    yield least_squares_job("the same in pandas", pd.DataFrame(x), y)
    yield least_squares_job("the same in polars", pl.DataFrame(x), y)
    yield least_squares_job("the same with weights", x, y, np.random.default_rng(1).random(len(y)))


def many_predictions():
    x, y = dense(1_000_000, 20)
    beta, std = ridge_answer(x, y)
    expected = y.mean() + (x - x.mean(axis=0)) / std @ beta

    def contender(name, model, target=None):
        model.fit(x, y)
        return Contender(
            name, lambda: model.predict(x), lambda found: relative_error(found, expected), target
        )

    contenders = [
        contender("plumbfit", plumbfit.LinearRegressor()),
        contender("`LinearRegression`", LinearRegression(), 2),
        contender("with a scaler", pipeline(), 2),
    ]
    return Job("Predicting 1M x 20", "relative error of the predictions", x.nbytes, contenders)


JOBS = [shapes, layouts, many_predictions]
