"""Other people's files, as they are, given nothing but the target."""

import pytest
from oracles import codes, findings_on

import plumbfit

DRY_BULB = "TEMPERATURA DO AR - BULBO SECO, HORARIA (°C)"


@pytest.mark.parametrize(
    ("name", "target", "rows", "numbers", "categories", "found"),
    [
        ("AmesHousing.txt", "SalePrice", 2930, 36, 43, {"missing", "left-out", "collinear"}),
        ("california_housing.csv", "median_house_value", 20640, 8, 1, {"missing"}),
        ("winequality-red.csv", "quality", 1599, 11, 0, {"duplicates"}),
        ("Consumo_cerveja.csv", "Consumo de cerveja (litros)", 365, 5, 0, {"ambiguous-number", "left-out"}),
        ("inmet_salvador_2023.csv", DRY_BULB, 8756, 16, 1, {"skipped-lines", "left-out"}),
        ("houses_to_rent.csv", "rentamount", 6080, 10, 2, {"stray-text", "target-copy"}),
        ("auto-mpg.data", "column_1", 398, 7, 0, {"missing", "left-out"}),
        ("ENB2012_data.xlsx", "Y1", 768, 9, 0, {"collinear"}),
        ("Telco-Customer-Churn.csv", "Churn", 7043, 4, 15, {"missing", "left-out"}),
        ("prostate.data", "lpsa", 97, 9, 0, set()),
    ],
)
def test_each_table_fits_and_predicts(reference, name, target, rows, numbers, categories, found):
    model = plumbfit.fit(reference / "tables" / name, target)
    kinds = [variable.levels is None for variable in model.variables]
    assert (model.rows, kinds.count(True), kinds.count(False)) == (rows, numbers, categories)
    assert model.check.verified
    assert found <= codes(model.findings)
    assert not {"unseen-category", "out-of-range"} & codes(findings_on(model, reference / "tables" / name))


def test_ames_with_a_lasso(reference):
    model = plumbfit.fit(reference / "tables" / "AmesHousing.txt", "SalePrice", penalty="lasso")
    assert model.cv.scores["r2"] > 0.85
    assert model.check.verified
