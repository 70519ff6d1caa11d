"""How the scalers behave as objects: scikit-learn's checks, copies, pickles and refusals."""

import pickle

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks

from plumbfit import InputError, MinMaxScaler, RobustScaler, StandardScaler
from plumbfit.summary.compiled import compiled

every_scaler = pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler, RobustScaler])
UNCENTRED = [StandardScaler(with_mean=False), RobustScaler(with_centering=False)]


def table():
    return np.random.default_rng(0).normal(size=(30, 3))


@parametrize_with_checks([StandardScaler(), MinMaxScaler(), RobustScaler(), *UNCENTRED])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@every_scaler
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_global_output_transform_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_transformer_get_feature_names_out_pandas",
    ],
)
def test_scikit_learns_checks_of_names_and_frames(scaler, check):
    getattr(estimator_checks, check)(scaler.__name__, scaler())


@every_scaler
@pytest.mark.parametrize("convert", [np.array, np.asfortranarray, np.float32, np.float16])
def test_copy_false_works_in_place(scaler, convert):
    x = convert(table())
    expected = scaler().fit_transform(x)
    assert_array_equal(x, convert(table()))
    assert scaler(copy=False).fit_transform(x) is x
    assert_array_equal(x, expected)


@pytest.mark.parametrize("scaler", UNCENTRED)
def test_sparse_output_shares_memory_only_when_asked(scaler):
    x = sparse.csr_array(table())
    expected = clone(scaler).fit_transform(x)
    assert not any(
        np.shares_memory(getattr(x, key), getattr(expected, key)) for key in ("data", "indices", "indptr")
    )
    assert clone(scaler).set_params(copy=False).fit_transform(x) is x
    assert_array_equal(x.data, expected.data)


@every_scaler
def test_copy_false_copies_what_it_cannot_write(scaler):
    read_only, integers = table(), np.arange(6).reshape(3, 2)
    read_only.flags.writeable = False
    for x in read_only, integers:
        assert_array_equal(scaler(copy=False).fit_transform(x), scaler().fit_transform(x.copy()))
    assert_array_equal(read_only, table())


def test_copy_can_be_chosen_for_one_call():
    x = table()
    assert StandardScaler().fit(x).transform(x, copy=False) is x


@every_scaler
def test_a_refused_array_is_left_untouched(scaler):
    x = table()
    fitted = scaler(copy=False).fit(x)
    x[-1, -1] = np.inf
    with pytest.raises(InputError, match="infinity"):
        fitted.transform(x)
    assert_array_equal(x[:-1], table()[:-1])


@pytest.mark.parametrize("scaler", [StandardScaler, RobustScaler])
def test_a_scaler_that_centres_refuses_sparse_input(scaler):
    fitted = scaler().fit(np.eye(2))
    for method in fitted.transform, fitted.inverse_transform:
        with pytest.raises(InputError, match="center sparse matrices"):
            method(sparse.eye_array(2))


@pytest.mark.parametrize("scaler", UNCENTRED)
def test_sparse_inf_is_refused(scaler):
    x = sparse.csr_array([[0.0, -np.inf], [1.0, 0.0]])
    for method in clone(scaler).fit, clone(scaler).fit(np.eye(2)).transform:
        with pytest.raises(InputError, match="infinity"):
            method(x)


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])
def test_partial_fit_survives_a_pickle_and_a_refused_batch(scaler):
    x = table()
    resumed = pickle.loads(pickle.dumps(scaler().partial_fit(x[:9])))
    with pytest.raises(InputError, match="infinity"):
        resumed.partial_fit([[1.0, np.inf, 99.0]])
    unbroken = scaler().partial_fit(x[:9]).partial_fit(x[9:])
    assert_array_equal(resumed.partial_fit(x[9:]).transform(x), unbroken.transform(x))


@every_scaler
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1], "Negative"),
        ([1, np.nan], "NaN"),
        ([1, np.inf], "infinity"),
        ([1e308, 1e308], "too large"),
        ([0, 0], "non-zero"),
        ([1], "shape"),
        ([[1], [1]], "1D"),
    ],
)
def test_bad_weights_are_refused(scaler, weights, message):
    with pytest.raises(InputError, match=message):
        scaler().fit(np.eye(2), sample_weight=weights)


@pytest.mark.parametrize(
    "scaler",
    [
        MinMaxScaler((1, 1)),
        MinMaxScaler([0, 1]),
        RobustScaler(quantile_range=(75, 25)),
        RobustScaler(quantile_range=(0, 100), unit_variance=True),
    ],
)
def test_bad_ranges_are_refused(scaler):
    with pytest.raises(InputError, match="range"):
        scaler.fit(np.eye(2))


def test_attributes_can_be_set_by_hand():
    standard, refitted, blank = StandardScaler(), MinMaxScaler().fit([[0.0], [9.0]]), MinMaxScaler()
    standard.mean_, standard.scale_ = [1.0], [0.5]
    refitted.scale_[0], refitted.min_[0] = blank.scale_, blank.min_ = 2.0, -2.0
    for scaler in standard, refitted, blank:
        assert scaler.transform([[4.0]]).tolist() == [[6]]
        assert scaler.inverse_transform([[6.0]]).tolist() == [[4]]


def test_callbacks_see_the_fit():
    callbacks = pytest.importorskip("sklearn.callback")
    events = []

    class Recorder(callbacks.FitCallback):
        def setup(self, estimator, context):
            events.append("setup")

        def on_fit_task_begin(self, estimator, context):
            events.append(hasattr(estimator, "mean_"))

        on_fit_task_end = on_fit_task_begin

        def teardown(self, estimator, context):
            events.append("teardown")

    StandardScaler().set_callbacks(Recorder()).fit(table())
    assert events == ["setup", False, True, "teardown"]


def test_a_loop_compiles_where_no_cache_can_be_kept():
    def double(value):
        return 2 * value

    double.__code__ = double.__code__.replace(co_filename="<no file to keep a cache beside>")
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(double, cache=True)
    assert compiled(double)(4) == 8
