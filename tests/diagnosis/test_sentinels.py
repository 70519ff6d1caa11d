"""One huge value that stands for a gap, as maps and instruments write them."""

import numpy as np
import pytest
from oracles import codes

import plumbfit

LOWEST = np.finfo(np.float64).min


def table(column="a", value=LOWEST, *, classes=False):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 120))
    y = a + b + rng.normal(size=120)
    columns = {"a": a, "b": b, "y": y > 0 if classes else y}
    columns[column][7] = value
    return columns


@pytest.mark.parametrize("value", [-9999, LOWEST])
@pytest.mark.parametrize("options", [{}, {"penalty": "ridge"}, {"penalty": "lasso"}, {"folds": 120}], ids=str)
def test_a_fit_names_the_value_that_ruins_its_score(options, value):
    (found,) = plumbfit.fit(table(value=value), "y", **options).findings
    assert (found.code, found.columns) == ("outlier", ("a",))
    assert "--missing" in found.remedy


def test_so_does_a_classifier():
    assert "outlier" in codes(plumbfit.fit(table(classes=True), "y").findings)


def test_the_remedy_works():
    model = plumbfit.fit(table(value=-9999), "y", missing=["-9999"])
    assert codes(model.findings) == {"missing"}
    assert model.to_dict()["cv"]["r2"] > 0.5


def test_a_diagnosis_and_its_report_name_it(tmp_path):
    diagnosis = plumbfit.diagnose(table(), "y", report=tmp_path / "page.html")
    assert "outlier" in codes(diagnosis.findings)
    assert "-1.79769e+308" in (tmp_path / "page.html").read_text()


def test_a_report_leaves_out_the_plots_that_cannot_be_drawn():
    drawn = plumbfit.figures(plumbfit.fit(table("y"), "y", report=True))
    assert "coefficients" in drawn
    assert "residuals" not in drawn
