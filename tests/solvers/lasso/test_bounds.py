"""`error_bound` against exact fractions, on problems made to be hard, by each route to a check."""

import itertools
import math
import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from oracles import ExactFit, correlated, fractions, solve_exactly
from scipy import sparse

from plumbfit import LinearRegressor, NotVerifiedWarning
from plumbfit.rows import Rows
from plumbfit.solvers import residuals
from plumbfit.solvers.columns import StandardColumns
from plumbfit.solvers.lasso import tall, wide
from plumbfit.solvers.lasso.evidence import Evidence
from plumbfit.solvers.lasso.optimality import Optimality
from plumbfit.solvers.penalty import Penalty
from plumbfit.solvers.settings import Settings
from plumbfit.solvers.wide import shape
from plumbfit.summary import Sample


class ExactLasso(ExactFit):
    """Tries each pattern of signs, the hinted one first, until one meets the optimality conditions."""

    def __init__(self, x, y, weights, alpha, l1_ratio, intercept, scaler, hint):
        alpha, share = Fraction(alpha), Fraction(l1_ratio)
        super().__init__(x, y, weights, alpha * (1 - share), intercept, scaler)
        thresholds = alpha * share * self.scales
        for pattern in [np.sign(hint).astype(int), *itertools.product([0, 1, -1], repeat=x.shape[1])]:
            signs = np.array(pattern).astype(object)
            used, slopes = signs != 0, np.full(len(signs), Fraction(0))
            if used.any():
                wanted = (self.pull - thresholds * signs)[used]
                slopes[used] = solve_exactly(self.hessian[np.ix_(used, used)], wanted)
            # The scales are square roots, and good to 60 digits.
            limits = thresholds * (1 + Fraction(1, 10**50))
            pull = self.pull - self.hessian @ slopes
            if (slopes * signs >= 0).all() and (abs(pull) <= limits).all():
                self.slopes = slopes
                return
        raise AssertionError("No pattern is optimal.")

    def error(self, slopes, of):
        if not self.slopes.any():
            return math.inf if slopes.any() else 0.0
        if of == "fitted values":
            return self.fitted_error(slopes)
        exact = self.slopes * self.scales
        return math.sqrt(((fractions(slopes) * self.scales - exact) ** 2).sum() / (exact**2).sum())


def hard_problem(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(8, 24), rng.integers(2, 5)
    z = rng.normal(size=(n, p)) * (rng.random((n, p)) < rng.choice([0.6, 1]))
    z[:2] += [[1], [-1]]
    thin = rng.choice([1, 1, 1, 1e-2, 1e-4, 1e-7, 0])
    z[:, -1] = z[:, 0] + thin * z[:, -1]
    y = z @ rng.normal(size=p) + 10.0 ** -rng.choice([0, 0, 4, 16]) * rng.normal(size=n)
    scaler, intercept = str(rng.choice(["zscore", "zscore", "minmax", "none"])), bool(rng.random() < 0.8)
    offsets = rng.choice([0, 0, 1, 1e3, 1e9], p) * (thin > 1e-3) * intercept
    reach = 2 if scaler == "none" else rng.choice([0, 20, 400])
    x = (z + offsets) * 2.0 ** rng.integers(-reach, reach + 1, p)
    l1_ratio = rng.choice([1, 1, 0.5, 0.999999])
    unit = 10.0 ** rng.uniform(-1, 1) * (1 if l1_ratio < 1 else 2.0**reach)
    weights = [None, rng.random(n), 10.0 ** rng.uniform(-3, 3, n), rng.integers(0, 3, n) + (np.arange(n) < 7)]
    alpha = unit * rng.choice([1e-9, 1e-4, 1e-2, 0.1, 0.5])
    terms = {"alpha": alpha, "l1_ratio": l1_ratio, "intercept": intercept, "scaler": scaler}
    return x, (y + rng.choice([0, 1e4]) * intercept) * unit, weights[rng.integers(4)], terms


def fitted(x, y, weights, intercept, **options):
    with warnings.catch_warnings(action="ignore", category=NotVerifiedWarning):
        return LinearRegressor("elasticnet", fit_intercept=intercept, **options).fit(x, y, weights)


@pytest.fixture(params=["tall", "plain pass first", "wide", "sparse", "sparse, too large to factor"])
def route(request, monkeypatch):
    """Sends small problems the way that large ones go. Gives the form that the features should take."""
    if request.param == "plain pass first":
        monkeypatch.setattr(residuals, "_ALWAYS_PRECISE_CELLS", 0)
    elif request.param != "tall":
        monkeypatch.setattr(shape, "_ALWAYS_WIDE", 0)
    if "too large" in request.param:
        monkeypatch.setattr(wide, "MOST_FACTORED", 0)
    return request.param, sparse.csr_array if "sparse" in request.param else np.asarray


def test_the_bound_holds_and_is_tight_enough_to_verify(route):
    (name, form), missed = route, []
    for seed in range(120):
        x, y, weights, terms = hard_problem(seed)
        model = fitted(form(x), y, weights, **terms)
        exact = ExactLasso(x, y, weights, **terms, hint=model.coef_)
        assert exact.error(model.coef_, model.check_.of) <= model.check_.error_bound, seed
        assert model.check_.verified != any(found.code == "not-converged" for found in model.findings_)
        missed += [] if model.check_.verified else [seed]
    assert len(missed) <= (25 if "too large" in name else 4), missed


def test_the_bound_holds_for_a_fit_that_was_cut_short(route):
    flagged = 0
    for seed in range(200, 240):
        x, y, weights, terms = hard_problem(seed)
        model = fitted(route[1](x), y, weights, **terms, max_iter=1 + seed % 3)
        exact = ExactLasso(x, y, weights, **terms, hint=fitted(x, y, weights, **terms).coef_)
        assert exact.error(model.coef_, model.check_.of) <= model.check_.error_bound, seed
        assert model.n_iter_ <= 1 + seed % 3
        flagged += any("max_iter" in found.remedy for found in model.findings_)
    assert flagged > 15


def checks_of(problem, alpha, predictor):
    penalty = Penalty.of(problem, alpha)
    evidence = Evidence(StandardColumns(problem), penalty, predictor)
    enclosure = Optimality(problem, penalty).enclose(residuals.measure(problem, predictor, precise=False))
    return enclosure.check(predictor), evidence.check_coefficients(), evidence.check_fitted_values()


@pytest.mark.parametrize("harm", ["none", "nudged", "dropped", "added", "intercept"])
def test_a_corrupted_answer_fails_every_check(harm):
    x, y = correlated(np.random.default_rng(3), 60, 5)
    problem = tall.SOLVER.pose(Sample(Rows.of(x, y, None, "abcde")), Settings("elasticnet", 0.5))
    good = tall.solve(problem, 0.5).predictor
    slopes, (used, *_), (unused, *_) = (
        good.slopes.copy(),
        *(np.flatnonzero(f) for f in (good.slopes, good.slopes == 0)),
    )
    slopes[used] *= {"nudged": 1 + 1e-4, "dropped": 0}.get(harm, 1)
    slopes[unused] = 1e-4 / x[:, unused].std() * (harm == "added")
    level = (
        good.level - (x.mean(axis=0) - good.origin) @ (slopes - good.slopes) + 1e-4 * (harm == "intercept")
    )
    exact = ExactLasso(x, y, None, 0.5, 0.5, True, "zscore", good.slopes)
    for check in checks_of(problem, 0.5, replace(good, slopes=slopes, level=level)):
        assert check.verified == (harm == "none")
        assert exact.error(slopes, check.of) <= check.error_bound
