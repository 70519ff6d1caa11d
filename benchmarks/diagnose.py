"""`diagnose`, against the work that it should cost at most."""

import numpy as np
import polars as pl

import plumbfit
from benchmarks.data import dense, standardised
from benchmarks.harness import Contender, Job
from plumbfit.summary.quantiles import column_quantiles


def diagnose():
    x, y = dense(1_000_000, 100)
    x[::1000] *= 50  # Outliers in every column, which cost a pass of their own.
    frame = pl.DataFrame(x).with_columns(y=y)
    z, _ = standardised(x)
    condition = np.linalg.cond(z.T @ z)

    def budget():
        return plumbfit.fit(frame, "y"), plumbfit.fit(frame, "y"), column_quantiles(x, (0.25, 0.5, 0.75))

    def error(diagnosis):
        return abs(diagnosis.scalers["zscore"].condition_number / condition - 1)

    contenders = [
        Contender("`plumbfit.diagnose`", lambda: plumbfit.diagnose(frame, "y"), error),
        Contender("two of `plumbfit.fit`, and the quantiles", budget, None, 1),
    ]
    return Job("Diagnosis, 1M x 100", "relative error of z-score's condition number", x.nbytes, contenders)


JOBS = [diagnose]
