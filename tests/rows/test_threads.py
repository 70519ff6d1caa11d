from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracles import correlated
from threadpoolctl import threadpool_info

from plumbfit import LinearRegressor
from plumbfit.rows import merge_pairwise, spread_over_cores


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
