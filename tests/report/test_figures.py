import io

import matplotlib
import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure

import plumbfit
from plumbfit.report.effects import largest_effects

SCENERY = {"cost_by_scaler", "critical_rate", "contours_raw", "contours_scaled"}


@pytest.fixture(scope="module")
def model(example):
    return plumbfit.fit(example, "price", report=True)


@pytest.fixture(scope="module")
def figures(model):
    return plumbfit.figures(model)


def lines(figure):
    return [line.get_xydata() for line in figure.axes[0].lines]


def sentences(data, target, **options):
    return ["".join(effect) for effect in largest_effects(plumbfit.fit(data, target, **options))]


def test_a_regression_has_its_plots(figures):
    assert figures.keys() == {"coefficients", "predicted", "residuals", *SCENERY}
    assert all(isinstance(figure, Figure) for figure in figures.values())


def test_a_loaded_model_has_its_coefficients(model, tmp_path):
    model.save(tmp_path / "model.json")
    assert list(plumbfit.figures(plumbfit.load(tmp_path / "model.json"))) == ["coefficients"]


def test_the_dots_are_the_held_out_predictions(model, figures, example):
    actual, predicted = figures["predicted"].axes[0].collections[0].get_offsets().T
    assert sorted(actual) == sorted(example["price"])
    assert np.sqrt(np.mean((actual - predicted) ** 2)) == pytest.approx(model.cv.scores["rmse"])


def test_the_cost_curves_are_those_of_a_plain_loop(figures, example):
    x, y = example.drop("price").to_numpy(), example["price"].to_numpy()
    design = np.column_stack([(x - x.mean(axis=0)) / x.std(axis=0), np.ones(len(y))])
    critical = 2 / np.linalg.eigvalsh(design.T @ design / len(y))[-1]
    for multiple, line in zip((0.9, 1.1), lines(figures["critical_rate"]), strict=True):
        theta = np.zeros(5)
        for _, cost in line:
            residuals = design @ theta - y
            assert cost == pytest.approx(np.mean(residuals**2) / 2)
            theta -= multiple * critical * design.T @ residuals / len(y)


def test_the_scaled_path_arrives_and_the_raw_one_does_not(model, figures):
    (path, star), (raw_path, raw_star) = (lines(figures[f"contours_{kind}"]) for kind in ("scaled", "raw"))
    assert star[0] == pytest.approx([model.scaled_coefficients[name] for name in ("size", "bedrooms")])
    assert raw_star[0] == pytest.approx([model.coefficients[name] for name in ("size", "bedrooms")])
    assert path[-1] == pytest.approx(star[0], rel=0.02)
    assert abs(raw_path[-1, 1]) < 0.01


def test_a_classifiers_plots_agree_with_its_results(example):
    data = example.with_columns(price=pl.col("price") > 380)
    model = plumbfit.fit(data, "price", report=True)
    figures = plumbfit.figures(model)
    assert figures.keys() == {"coefficients", "roc", "calibration", "tuning", "path"}
    false, true = lines(figures["roc"])[1].T
    assert np.trapezoid(true, false) == pytest.approx(model.cv.scores["auc"])
    assert lines(figures["calibration"])[1][:, 1].mean() == pytest.approx(data["price"].mean())
    size = dict(lines(figures["path"])[0].tolist())
    assert size[model.alpha] == pytest.approx(model.scaled_coefficients["size"], rel=1e-4)


def test_a_name_is_never_mathematics_whatever_the_users_settings(example):
    name = r"$\nonsense{$ and \$"
    with matplotlib.rc_context({"text.usetex": True}):
        figure = plumbfit.figures(plumbfit.fit(example.rename({"size": name}), "price"))["coefficients"]
        assert f">{name}</text>" in figure._repr_svg_()
    figure.savefig(io.BytesIO(), format="png")


def test_coefficients_in_words(houses):
    data = pl.DataFrame(houses[0], ["size", "bedrooms", "floors", "age"]).with_columns(price=houses[1])
    assert sentences(data, "price")[:2] == [
        "One more unit of size adds 0.268 to price.",
        "One more unit of age takes 1.47 off price.",
    ]


@pytest.mark.parametrize("options", [{}, {"penalty": "ridge", "alpha": 1e-9}])
def test_a_level_is_set_against_another_with_or_without_a_penalty(options):
    data = {"town": ["a"] * 6 + ["b"] * 4, "y": [9, 11] * 3 + [29, 31] * 2}
    assert sentences(data, "y", **options) == ["town=b, rather than 'a', adds 20 to y."]


def test_ratios_in_words():
    growth = {"x": [0, 0, 1, 1, 2, 2], "y": [100, 101, 150, 151.5, 225, 227.25]}
    assert sentences(growth, "y", log_target=True) == ["One more unit of x raises y by 50%."]
    odds = {"x": [0] * 8 + [1] * 8, "y": list("yyyyyynn" + "yynnnnnn")}
    assert sentences(odds, "y", penalty="none")[0].startswith(
        "One more unit of x divides the odds of 'y' by 9"
    )


def test_repeated_levels_are_flagged_under_a_penalty_too():
    plan = ["none"] * 6 + ["slow"] * 7 + ["fast"] * 8
    data = {"plan": plan, "y": [1.0] * 6 + [2, 3] * 7 + [9]}
    options = {"penalty": "ridge", "alpha": 0.1, "folds": 3}
    assert not plumbfit.fit(data, "y", **options).redundant
    data["backup"] = ["no plan"] * 6 + ["on", "off", "off"] * 5
    assert plumbfit.fit(data, "y", **options).redundant == {"plan=none", "backup=no plan"}
    assert "other columns repeat it" in sentences(data, "y", **options)[0]


def test_an_effect_that_may_be_nothing_says_so():
    assert "no effect" in sentences({"x": [1, 2, 3, 4, 5], "y": [3, 1, 4, 1, 5]}, "y")[0]
