"""`plumbfit.fit` on a pandas frame, against a cross-validated pipeline that does the same."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import plumbfit
from benchmarks.data import dense
from benchmarks.harness import Contender, Job, calls_for


def table(rows, columns, gaps=0.0, levels=()):
    (x, y), rng = dense(rows, columns), np.random.default_rng(1)
    x[rng.random(x.shape) < gaps] = np.nan
    frame = pd.DataFrame(x).add_prefix("x")
    for place, count in enumerate(levels):
        codes = rng.integers(count, size=rows)
        frame[f"c{place}"] = np.array([f"level {level}" for level in range(count)])[codes]
        y += rng.standard_normal(count)[codes]
        if gaps:
            frame.loc[rng.random(rows) < gaps, f"c{place}"] = None
    return frame.assign(y=y)


def frame_job(shape, frame):
    """The peer is `Ridge` with next to no penalty, as scikit-learn's fastest way to least squares."""
    x, y = frame.drop(columns="y"), frame["y"]
    numbers = list(x.select_dtypes("number"))
    steps = [SimpleImputer()] * bool(x[numbers].isna().any(axis=None)) + [StandardScaler()]
    if len(numbers) < x.shape[1]:
        levels = OneHotEncoder(handle_unknown="ignore")
        steps = [make_column_transformer((make_pipeline(*steps), numbers), remainder=levels)]
    pipeline, calls = make_pipeline(*steps, Ridge(1e-9)), calls_for(50 * x.size)

    def theirs():
        score = r2_score(y, cross_val_predict(pipeline, x, y, cv=KFold(5, shuffle=True, random_state=0)))
        pipeline.fit(x, y)
        return score

    def ours():
        return plumbfit.fit(frame, "y")

    contenders = [
        Contender("`plumbfit.fit`", ours, lambda model: 1 - model.to_dict()["cv"]["r2"], calls=calls),
        Contender("a pipeline with `Ridge`", theirs, lambda score: 1 - score, 2, calls),
    ]
    return Job(f"`plumbfit.fit`, {shape}", "1 - cross-validated R^2", None, contenders)


def frames():
    yield frame_job("100 x 5", table(100, 5))
    yield frame_job("500k x 30", table(500_000, 30))
    yield frame_job("500k x 30 with gaps", table(500_000, 30, gaps=0.05))
    yield frame_job("5,000 x 1,000", table(5000, 1000))
    yield frame_job("200k x 10 and 3 categories of 20 levels", table(200_000, 10, levels=[20] * 3))
    yield frame_job("200k x 10 and a category of 300 levels", table(200_000, 10, levels=[300]))
    yield frame_job("200k x 10 and a category of 2,000 levels", table(200_000, 10, levels=[2000]))
    gappy = table(200_000, 10, gaps=0.05, levels=[2000])
    yield frame_job("the same with gaps in every column", gappy)


JOBS = [frames]
