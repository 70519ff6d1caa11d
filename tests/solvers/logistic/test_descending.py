import numpy as np
import pytest
from oracles import codes, scaled
from scipy import sparse
from scipy.special import expit, softmax
from solvers.logistic.answers import labelled, precise_error, quietly

from plumbfit import LinearClassifier


def by_hand(x, y, scaler, alpha, rate, updates):
    """The points, the costs and the largest gradient entries of a plain loop."""
    z, own = np.column_stack([scaled(x, scaler)(x), np.ones(len(y))]), np.eye(y.max() + 1)[y]
    theta, history = np.zeros((z.shape[1], 1 if y.max() == 1 else y.max() + 1)), []
    for _ in range(updates + 1):
        p = expit(z @ theta * [-1, 1]) if y.max() == 1 else softmax(z @ theta, axis=1)
        gradient = z.T @ (p - own)[:, -theta.shape[1] :] / len(y)
        gradient[:-1] += alpha * theta[:-1]
        history.append((theta[:-1].T, -np.log(p[own == 1]).mean(), np.abs(gradient).max()))
        theta = theta - rate * gradient
    return tuple(map(np.array, zip(*history, strict=True)))


@pytest.mark.parametrize("scaler", ["zscore", "minmax"])
@pytest.mark.parametrize("classes", [2, 3])
def test_updates_are_those_of_a_plain_loop(classes, scaler):
    x, y = labelled(np.random.default_rng(0), 100, 3, classes)
    points, costs, steepness = by_hand(x, y, scaler, 0.01, 0.5, 40)
    options = {"alpha": 0.01, "scaler": scaler, "learning_rate": 0.5}
    model = quietly(x, y, max_iter=40, tol=0, **options)
    assert (model.solver_, model.n_iter_, codes(model.findings_)) == ("gd", 40, {"not-converged"})
    assert model.scaled_coef_ == pytest.approx(points[-1], rel=1e-10)
    assert model.cost_history_ == pytest.approx(costs, rel=1e-12)
    tol = steepness[25] * (1 + 1e-9)
    assert quietly(x, y, tol=tol, **options).n_iter_ == np.argmax(steepness < tol)


@pytest.mark.parametrize("width", [3, 300])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_critical_rate_comes_from_the_bound_on_the_curvature(classes, width):
    x, y = labelled(np.random.default_rng(1), 60, width, classes)
    z = np.column_stack([scaled(x, "minmax")(x), np.ones(60)])
    bound = z.T @ z / 60 / (4 if classes == 2 else 2) + np.diag(np.append(np.full(width, 0.1), 0))
    model = quietly(sparse.csr_array(x), y, alpha=0.1, scaler="minmax", solver="gd", max_iter=1)
    assert model.descent_.critical_learning_rate == pytest.approx(2 / np.linalg.eigvalsh(bound)[-1])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("penalty", [None, "ridge"])
@pytest.mark.parametrize("classes", [2, 3])
def test_it_stops_when_it_is_verified(classes, penalty, intercept):
    rng = np.random.default_rng(2)
    (x, y), weights = labelled(rng, 60, 2, classes), rng.random(60)
    model = LinearClassifier(penalty, 0.01, solver="gd", fit_intercept=intercept).fit(x, y, weights)
    assert precise_error(model, x, y, weights) <= model.check_.error_bound
    assert model.check_.error_bound > 1e-7


def test_rates_above_the_critical_one_are_judged_by_what_happens():
    x, y = labelled(np.random.default_rng(3), 200, 3, strength=4)
    critical = LinearClassifier(None, solver="gd").fit(x, y).descent_.critical_learning_rate
    assert LinearClassifier(None, learning_rate=1.2 * critical).fit(x, y).check_.verified
    for options in ({"penalty": None}, {"alpha": 1.0}):
        model = quietly(x, y, learning_rate=100 * critical, **options)
        assert codes(model.findings_) == {"diverged"}
        assert np.isfinite(model.coef_).all()


def test_the_forecast_of_updates_is_near():
    x, y = labelled(np.random.default_rng(4), 200, 3)
    needed = LinearClassifier(None, solver="gd", scaler="minmax").fit(x, y).n_iter_
    (found,) = quietly(x, y, penalty=None, solver="gd", scaler="minmax", max_iter=needed // 2).findings_
    assert int(found.remedy.split()[3].replace(",", "")) == pytest.approx(needed / 2, rel=0.1)
