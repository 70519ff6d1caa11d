import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from oracles import correlated
from threadpoolctl import threadpool_info, threadpool_limits

from plumbfit import LinearRegressor
from plumbfit.rows import merge_pairwise, spread_over_cores
from plumbfit.rows.threads import single_threaded_blas


def blas_threads():
    return [library["num_threads"] for library in threadpool_info()]


@pytest.mark.parametrize("count", range(1, 20))
def test_merging_keeps_the_order_and_stays_shallow(count):
    def merge(a, b):
        return a[0] + b[0], max(a[1], b[1]) + 1

    order, depth = merge_pairwise(merge, (([item], 0) for item in range(count)))
    assert order == list(range(count))
    assert depth == (count - 1).bit_length()


def test_blas_is_restored_after_a_failure():
    before = blas_threads()
    with pytest.raises(ZeroDivisionError):
        list(spread_over_cores(lambda item: 1 / item, [3, 2, 1, 0, 5, 6]))
    assert blas_threads() == before


def test_fits_in_several_threads_agree_and_restore_blas():
    x, y = correlated(np.random.default_rng(0), 200_000, 6)
    before = blas_threads()
    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(lambda _: LinearRegressor("ridge").fit(x, y).coef_.tobytes(), range(8)))
    assert len(answers) == 1
    assert blas_threads() == before


def threads_at_work(_=None):
    def work(_):
        time.sleep(0.002)
        return threading.get_ident()

    return set(spread_over_cores(work, range(12)))


def test_running_fits_share_the_cores_that_blas_had():
    with threadpool_limits(3), single_threaded_blas(), ThreadPoolExecutor(6) as pool:
        seen = set().union(*pool.map(threads_at_work, range(6)))
    assert 2 <= len(seen) <= 3


def test_a_limit_of_one_thread_is_kept():
    with threadpool_limits(1):
        assert threads_at_work() == {threading.get_ident()}


def test_joblib_workers_keep_to_their_share_and_agree():
    x, y = correlated(np.random.default_rng(0), 200_000, 6)

    def fitted():
        before = threadpool_info()
        threads = set(spread_over_cores(lambda _: threading.get_ident(), range(12)))
        coefficients = LinearRegressor("ridge").fit(x, y).coef_.tobytes()
        return len(threads), before == threadpool_info(), coefficients

    with joblib.parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=1):
        answers = set(joblib.Parallel(2)(joblib.delayed(fitted)() for _ in range(4)))
    assert answers == {(1, True, LinearRegressor("ridge").fit(x, y).coef_.tobytes())}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded:DeprecationWarning")
def test_a_process_forked_during_a_fit_has_threads_of_its_own():
    with threadpool_limits(2), single_threaded_blas():
        threads_at_work()
        child = multiprocessing.get_context("fork").Process(target=threads_at_work, daemon=True)
        child.start()
        child.join(60)
    assert child.exitcode == 0


def test_workers_keep_the_callers_floating_point_settings():
    with threadpool_limits(2), np.errstate(over="ignore"):
        assert set(spread_over_cores(lambda _: np.geterr()["over"], range(8))) == {"ignore"}
