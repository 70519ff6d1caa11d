import json
import subprocess
import sys
from pathlib import Path

import pytest

import plumbfit
from plumbfit.findings.catalogue import kinds

FIT = "fit houses.csv --target price"


def test_each_code_has_one_definition_and_is_explained(run):
    codes = [kind.code for kind in kinds()]
    assert len(set(codes)) == len(codes)
    for kind in kinds():
        assert (
            run(f"explain {kind.code}").stdout.split()
            == f"{kind.code} ({kind.severity}) {kind.meaning}".split()
        )
    assert run("explain").stdout.count("\n\n") == len(codes) - 1


def test_json_stays_one_object_beside_a_report_and_a_cross_check(run):
    printed = json.loads(run(f"{FIT} --json --cross-check --report report.html -o model.json").stdout)
    assert list(printed.pop("cross_check")) == ["exact", "gd", "scikit-learn"]
    assert printed == plumbfit.load("model.json").to_dict()
    assert "Cross-check" in Path("report.html").read_text(encoding="utf-8")


def test_a_diverged_fit_gets_a_report_but_no_model(run):
    output = run(
        f"{FIT} --features age --learning-rate 3 --report report.html -o model.json", status=1
    ).stdout
    assert output.endswith("Nothing was saved to model.json\nWrote the report to report.html\n")
    assert sorted(path.name for path in Path().iterdir()) == ["houses.csv", "report.html"]


@pytest.mark.usefixtures("run")
def test_a_model_that_cannot_be_saved_leaves_the_old_report(monkeypatch):
    def refuse(*_):
        raise plumbfit.InputError("The disk is full.")

    monkeypatch.setattr(plumbfit.Model, "save", refuse)
    Path("report.html").write_text("old")
    with pytest.raises(plumbfit.InputError, match="full"):
        plumbfit.fit("houses.csv", "price", features="age", report="report.html", output="model.json")
    assert Path("report.html").read_text() == "old"


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize("command", ["fit", "diagnose"])
def test_without_a_report_nothing_is_imported_to_make_one(command):
    words = [sys.executable, "-X", "importtime", "-m", "plumbfit", command, *FIT.split()[1:]]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    packages = {line.split("|")[-1].strip().split(".")[0] for line in imports.splitlines()}
    assert not packages & {"jinja2", "matplotlib", "sklearn"}
