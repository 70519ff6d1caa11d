"""The three scalers' `fit_transform`."""

import numpy as np
import pandas as pd
from sklearn import preprocessing

import plumbfit
from benchmarks.data import column_moments, dense
from benchmarks.harness import Contender, Job, calls_for


def quartiles(x):
    low, median, high = np.percentile(x, [25, 50, 75], axis=0)
    return median, high - low


SCALERS = {
    "Z-score": ("StandardScaler", column_moments),
    "Min-max": ("MinMaxScaler", lambda x: (x.min(axis=0), np.ptp(x, axis=0))),
    "Robust": ("RobustScaler", quartiles),
}


def scaler_job(kind, shape, x, target=2):
    (name, statistics), cells = SCALERS[kind], np.asarray(x, dtype=np.float64)
    centre, scale = statistics(cells)
    expected, calls = (cells[::100] - centre) / scale, calls_for(cells.size)

    def error(scaled):
        return np.abs(scaled[::100] - expected).max()

    contenders = [
        Contender("plumbfit", lambda: getattr(plumbfit, name)().fit_transform(x), error, calls=calls),
        Contender(
            "scikit-learn", lambda: getattr(preprocessing, name)().fit_transform(x), error, target, calls
        ),
        Contender("`X.copy()`, for scale", x.copy, None, calls=calls),
    ]
    return Job(f"{kind}, {shape}", "largest error in a scaled value", np.asarray(x).nbytes, contenders)


def scalers():
    yield scaler_job("Z-score", "1M x 100", dense(1_000_000, 100)[0], 5)
    yield scaler_job("Z-score", "100 x 5", dense(100, 5)[0])
    yield scaler_job("Z-score", "float32 10k x 2,000", dense(10_000, 2000)[0].astype(np.float32))
    x, _ = dense(1_000_000, 20)
    yield scaler_job("Min-max", "1M x 20", x)
    yield scaler_job("Min-max", "pandas 1M x 20", pd.DataFrame(x))
    yield scaler_job("Robust", "1M x 20", x)
    yield scaler_job("Robust", "10M x 3", dense(10_000_000, 3)[0])


JOBS = [scalers]
