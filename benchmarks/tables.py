"""Whole processes, from a file to a cross-validated model or to predictions. Memory is the process's peak."""

import atexit
import json
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.data import dense, relative_error, ridge_answer
from benchmarks.frames import table
from benchmarks.harness import Contender, Job, python

SCRIPT = """
import sys
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
if sys.argv[1].endswith(".csv"):
    import pandas
    dialect = {"sep": ";", "decimal": ","} if sys.argv[1].endswith(".commas.csv") else {}
    table = pandas.read_csv(sys.argv[1], **dialect)
    y = table.pop("y")
else:
    import polars
    table = polars.read_parquet(sys.argv[1])
    y = table.drop_in_place("y")
model = make_pipeline(StandardScaler(), LinearRegression())
cross_val_predict(model, table, y, cv=KFold(5, shuffle=True, random_state=0))
print(model.fit(table, y)[-1].coef_.tolist())
"""

AMES_SCRIPT = """
import sys
import pandas
from sklearn.compose import make_column_selector as columns, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
table = pandas.read_csv(sys.argv[1], sep="\\t").drop(columns=["Order", "PID"])
y = table.pop("SalePrice")
levels = OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=5, sparse_output=False)
encoder = make_column_transformer((SimpleImputer(), columns(dtype_include="number")), remainder=levels)
model = make_pipeline(encoder, StandardScaler(), LassoCV(cv=KFold(4, shuffle=True, random_state=0)))
print(1 - r2_score(y, cross_val_predict(model, table, y, cv=KFold(5, shuffle=True, random_state=0))))
model.fit(table, y)
"""


LEVELS_SCRIPT = """
import sys
import pandas
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
table = pandas.read_csv(sys.argv[1])
y = table.pop("y")
levels = OneHotEncoder(handle_unknown="ignore")
encoder = make_column_transformer((levels, ["c0"]), remainder=StandardScaler())
model = make_pipeline(encoder, Ridge(1e-9))
print(1 - r2_score(y, cross_val_predict(model, table, y, cv=KFold(5, shuffle=True, random_state=0))))
model.fit(table, y)
"""


@cache
def scratch():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return folder


def saved(rows, suffix, copies=1):
    """A file of 20 features, and the scaled coefficients that fit it."""
    x, y = (np.round(part, 5) for part in dense(rows, 20))
    frame, path = pl.DataFrame(x).with_columns(y=y), scratch() / f"{rows}x{copies}.{suffix}"
    with path.open("wb") as file:
        for copy in range(copies):
            if suffix == "parquet":
                frame.write_parquet(file)
            else:
                dialect = {"separator": ";", "decimal_comma": True} if suffix == "commas.csv" else {}
                frame.write_csv(file, include_header=not copy, **dialect)
    return path, ridge_answer(x, y)[0]


def fitting(path, expected, *options, compiling=False):
    def error(finished):
        return relative_error(list(json.loads(finished.output)["scaled_coefficients"].values()), expected)

    def run():
        setting = no_compiled_code() if compiling else {}
        return python("-m", "plumbfit", "fit", path, "--target", "y", "--json", *options, **setting)

    return run, error


def no_compiled_code():
    """The environment of the first run after installing."""
    return {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=scratch())}


def against_the_script(title, rows, suffix, reader, target, *, compiling=False):
    path, expected = saved(rows, suffix)
    peer = Contender(
        f"{reader} + scikit-learn",
        lambda: python("-c", SCRIPT, path),
        lambda finished: relative_error(json.loads(finished.output), expected),
        target,
    )
    contenders = [Contender("`plumbfit fit`", *fitting(path, expected, compiling=compiling)), peer]
    return Job(title, "relative 2-norm error of the scaled coefficients", None, contenders)


def small_csv():
    return against_the_script("Whole process, CSV of 100 x 20", 100, "csv", "pandas", 3)


def large_csv():
    return against_the_script("Whole process, CSV of 1M x 20", 1_000_000, "csv", "pandas", 3)


def decimal_commas():
    title = "Whole process, CSV of 1M x 20 with decimal commas"
    return against_the_script(title, 1_000_000, "commas.csv", "pandas", 2)


def large_parquet():
    return against_the_script("Whole process, Parquet of 1M x 20", 1_000_000, "parquet", "polars", 2)


FIRST_FIT = """
import numpy as np
x = np.random.default_rng(0).random((1_000_000, 100))
from {} import {} as Model
Model().fit(x, x[:, 0] + x[:, 1] ** 2)
"""


def first_runs():
    for size, rows, target in ("100", 100, 3), ("1M", 1_000_000, 3):
        title = f"First run after installing, CSV of {size} x 20"
        yield against_the_script(title, rows, "csv", "pandas", target, compiling=True)
    ours = FIRST_FIT.format("plumbfit", "LinearRegressor")
    for title, setting in ("First run after installing", no_compiled_code), ("Whole process", dict):
        contenders = [Contender("plumbfit", lambda setting=setting: python("-c", ours, **setting()), None)]
        for name in "Ridge", "LinearRegression":
            script = FIRST_FIT.format("sklearn.linear_model", name)
            contenders.append(Contender(f"`{name}`", lambda script=script: python("-c", script), None, 2))
        yield Job(f"{title}, making and fitting an array of 1M x 100", "not measured", None, contenders)


def streaming():
    model, contenders = scratch() / "model.json", []
    for copies in (1, 10):
        path, expected = saved(1_000_000, "csv", copies)
        size = f"{path.stat().st_size / 1e6:,.0f} MB"
        arguments = "-m", "plumbfit", "predict", model, path, "-o", os.devnull
        contenders += [
            Contender(f"`fit`, {size}", *fitting(path, expected, "-o", model)),
            Contender(f"`predict`, {size}", lambda arguments=arguments: python(*arguments), None),
        ]
    return Job(
        "Streaming a 20-column CSV; the aim is under 600 MB",
        "of the scaled coefficients",
        None,
        contenders,
        is_race=False,
    )


def scored(title, script, path, *options):
    """Against a script that prints 1 less its cross-validated R^2."""
    arguments = "-m", "plumbfit", "fit", path, *options, "--json"
    contenders = [
        Contender(
            "`plumbfit fit`", lambda: python(*arguments), lambda run: 1 - json.loads(run.output)["cv"]["r2"]
        ),
        Contender(
            "scikit-learn",
            lambda: python("-W", "ignore", "-c", script, path),
            lambda run: float(run.output),
            2,
        ),
    ]
    return Job(f"Whole process, {title}", "1 - cross-validated R^2", None, contenders)


def ames():
    path = Path(os.environ.get("PLUMBFIT_REFERENCE", ""), "tables", "AmesHousing.txt")
    options = "--target", "SalePrice", "--penalty", "lasso"
    return scored("Ames with a nested lasso", AMES_SCRIPT, path, *options) if path.exists() else None


def many_levels():
    path = scratch() / "levels.csv"
    pl.from_pandas(table(1_000_000, 10, levels=[2000])).write_csv(path, float_precision=5)
    return scored("CSV of 1M x 10 and a category of 2,000 levels", LEVELS_SCRIPT, path, "--target", "y")


JOBS = [small_csv, large_csv, decimal_commas, large_parquet, many_levels, ames, first_runs, streaming]
