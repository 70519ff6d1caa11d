"""A table in pieces, most of them on disk, gives what it gives in memory."""

import errno
import gzip
import io
import tempfile

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

import plumbfit
from plumbfit import InputError
from plumbfit.cli import main
from plumbfit.design import sparsity
from plumbfit.design.matrix import Features
from plumbfit.rows import progress

PLAIN = {"target": "y", "features": "a,stamp,town"}


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, [*map(str, arguments)], input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.usefixtures("small_pieces")
def test_a_folder_gives_the_same_model_and_score(table, folder, options, assert_same):
    assert_same(plumbfit.fit(folder, **options), plumbfit.fit(table, **options))


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("gathered", [True, False])
def test_many_levels_give_the_same_model_from_sparse_parts(
    table, folder, with_levels, gathered, assert_same, monkeypatch
):
    expected = plumbfit.fit(table, **with_levels)
    monkeypatch.setattr(sparsity, "_WORTH_SPARSE", 0)
    if gathered and expected.classes:  # Sparse rows in memory have another solver, which stops elsewhere.
        expected = plumbfit.fit(table, **with_levels)
    monkeypatch.setattr(sparsity.Sparsity, "suits_memory", gathered)
    built, sparse = [], Features.sparse
    monkeypatch.setattr(Features, "sparse", lambda self: built.append(self) or sparse(self))
    assert_same(plumbfit.fit(folder, **with_levels), expected)
    assert built or (expected.classes and not gathered)


def test_a_pattern_and_one_thread_change_nothing(folder, assert_same):
    with threadpool_limits(1):
        alone = plumbfit.fit(folder / "part-*.csv", **PLAIN)
    assert alone.equations == plumbfit.fit(folder, **PLAIN).equations


FORMS = {
    "plain": str.encode,
    "titled, with CRLF": lambda text: ("Sales\n\n" + text).replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip of cp1252": lambda text: gzip.compress(text.replace("line", "línea").encode("cp1252")),
}


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("form", [*FORMS, "Parquet"])
def test_one_large_file_is_cut_between_its_records(table, tmp_path, form, assert_same):
    noted = table.with_columns(note=pl.format('line one\n"two", {}', pl.int_range(len(table))))
    path = tmp_path / "large"
    noted.write_parquet(path) if form == "Parquet" else path.write_bytes(FORMS[form](noted.write_csv()))
    model = plumbfit.fit(path, **PLAIN)
    assert "parts" in model.source
    assert model.rows == table["y"].count()
    assert model.coefficients == pytest.approx(plumbfit.fit(table, **PLAIN).coefficients, rel=1e-9)


@pytest.mark.usefixtures("small_pieces")
def test_a_large_gzip_file_may_hold_parquet_and_may_not_be_cut_short(table, tmp_path):
    path, parquet = tmp_path / "large.gz", io.BytesIO()
    table.write_parquet(parquet)
    path.write_bytes(gzip.compress(parquet.getvalue(), 1))
    assert plumbfit.fit(path, "y", features="a").rows == table["y"].count()
    path.write_bytes(gzip.compress(table.write_csv().encode(), 1)[:-100])
    with pytest.raises(InputError, match="cut short"):
        plumbfit.fit(path, "y")


@pytest.mark.usefixtures("small_pieces")
def test_standard_input_is_streamed_too(table):
    output = run("fit", "-", "--target", "y", "--features", "a", stdin=table.write_csv()).stdout
    assert "parts" in output
    assert f"{table['y'].count():,} rows" in output


def column_of(cells):
    rows = (f'"{cell}",{number % 7},{number % 11}.5' for number, cell in enumerate(cells))
    return "\n".join(["x,other,y", *rows, ""])


STEPS = range(20_000)
LATE_CHANGES = {
    "whole numbers, then fractions": [f"{n % 50}" if n < 15_000 else f"{n % 50}.25" for n in STEPS],
    "a late run of words": [f"{n % 50}" if n < 19_400 else "unknown" for n in STEPS],
    "an early run of words": [f"{n % 50}" if n > 2500 else "pending" for n in STEPS],
    "digits, then levels": [f"{n % 3}" if n < 9000 else "abcde"[n % 5] for n in STEPS],
    "digits, then the same with zeros": [f"{n % 3}".zfill(1 + (n > 9000)) for n in STEPS],
    "empty, then levels": ["" if n < 9000 else "abc"[n % 3] for n in STEPS],
    "thousands proved late": [f"{1 + n % 9}.{100 + n % 800}" + ",5" * (n > 12_000) for n in STEPS],
}


@pytest.mark.parametrize("change", LATE_CHANGES)
def test_a_type_that_changes_late_is_read_as_in_one_piece(change, tmp_path, request):
    path = tmp_path / "late.csv"
    path.write_text(column_of(LATE_CHANGES[change]))
    whole = plumbfit.fit(path, "y")
    request.getfixturevalue("small_pieces")
    cut = plumbfit.fit(path, "y")
    assert "parts" in cut.source
    assert cut.recipe == whole.recipe
    assert cut.coefficients == pytest.approx(whole.coefficients, rel=1e-7, abs=1e-13)


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("1,2", "Line 17002 .* has 2 fields"),
        ("inf,1,2.5", "infinite .* line 17002"),
        ('"1,1,2.5', "line 17002"),
    ],
)
def test_a_late_fault_is_named_by_its_line(tmp_path, fault, message):
    lines = column_of(STEPS).replace('"', "").splitlines()
    lines[17_001] = fault
    (tmp_path / "late.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match=message):
        plumbfit.fit(tmp_path / "late.csv", "y")


@pytest.mark.usefixtures("small_pieces")
def test_two_decimal_marks_in_one_file_are_refused(tmp_path):
    text = column_of(["1.5"] * 5500 + ["1"] * 9000 + ["2,5"] * 5500)
    (tmp_path / "mixed.csv").write_text(text)
    with pytest.raises(InputError, match="two ways"):
        plumbfit.fit(tmp_path / "mixed.csv", "y")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,z,y\n1,2,3\n", "b.csv has other columns .* lacks 'b', and has 'z'"),
        (b"PAR1 and no more", "b.csv"),
    ],
)
def test_a_bad_part_is_named_and_leaves_no_output(tmp_path, content, message):
    parts = tmp_path / "parts"
    parts.mkdir()
    (parts / "a.csv").write_text("a,b,y\n1,5,2\n2,3,4\n4,4,7\n")
    model = plumbfit.fit(parts, "y", features="a", output=tmp_path / "model.json")
    (parts / "b.csv").write_bytes(content)
    for use in (lambda: plumbfit.fit(parts, "y"), lambda: model.predict(parts)):
        with pytest.raises(InputError, match=message):
            use()
    run("predict", tmp_path / "model.json", parts, "-o", tmp_path / "out.csv", status=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "parts"]


def test_an_output_cannot_replace_a_part(folder):
    with pytest.raises(InputError, match="also an input"):
        plumbfit.fit(folder, **PLAIN, output=folder / "part-1.csv")


@pytest.mark.usefixtures("small_pieces")
def test_a_full_disk_is_named(folder, monkeypatch):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Full())
    with pytest.raises(InputError, match=r"no space left on device.*TMPDIR"):
        plumbfit.fit(folder, **PLAIN)


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_predict_and_scale_stream_their_rows_in_order(table, tmp_path, suffix):
    path, model = tmp_path / f"large.{suffix}", plumbfit.fit(table, **PLAIN, output=tmp_path / "model.json")
    getattr(table, f"write_{suffix}")(path)
    run("predict", tmp_path / "model.json", path, "-o", tmp_path / "out.csv")
    written = pl.read_csv(tmp_path / "out.csv")
    assert written["shop"].equals(table["shop"])
    assert written["prediction"].to_numpy() == pytest.approx(model.predict(table), rel=1e-14)

    run("scale", path, "-o", tmp_path / "scaled", "--scaler", "robust")
    a = table["a"].to_numpy()
    low, median, high = np.nanpercentile(a, [25, 50, 75])
    found = getattr(pl, f"read_{suffix}")(tmp_path / "scaled" / path.name)["a"].to_numpy()
    np.testing.assert_allclose(found, (a - median) / (high - low), atol=1e-14)


def test_diagnose_takes_a_folder(table, folder):
    one, other = (plumbfit.diagnose(data, **PLAIN).to_dict()["scalers"] for data in (folder, table))
    assert one["robust"]["condition_number"] == pytest.approx(other["robust"]["condition_number"], rel=1e-9)


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, capsys, terminal):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_SHOWING", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.tracked("ab", 2, [1000, 3000])) == ["a", "b"]
    shown = capsys.readouterr()
    assert shown.out == ""
    assert ("1,000 of 4,000 rows" in shown.err and "s left" in shown.err) == terminal


def parts_of(folder, *columns):
    for number, cells in enumerate(columns):
        (folder / f"part-{number}.csv").write_text(column_of(cells))
    return folder


def amounts(form, count=60):
    return [form.format(1 + number % 23) for number in range(count)]


@pytest.mark.parametrize(
    "second",
    [amounts("{} lb"), amounts("{}"), amounts("{}%"), [*amounts("{} lb", 3), "a", "b"]],
    ids=["another", "none", "percent", "among words"],
)
def test_parts_in_different_units_are_refused(tmp_path, second):
    with pytest.raises(InputError, match=r"'x' has 'kg' in .*part-0.* but .*part-1.*--categorical"):
        plumbfit.fit(parts_of(tmp_path, amounts("{} kg"), second), "y")


@pytest.mark.parametrize(
    ("first", "second", "unit"),
    [
        ("{}", amounts("${}"), "$"),
        ("{} kg", ["0", "0"], "kg"),
        ("{} kg", [*"0abcd"], "kg"),
        ("{}", [*"abcde"], ""),
    ],
)
def test_parts_that_fit_one_unit_are_not_compared_with_training(tmp_path, first, second, unit):
    model = plumbfit.fit(parts_of(tmp_path, amounts(first, 200), second), "y")
    assert (model.recipe.inputs[0].kind, model.recipe.inputs[0].unit) == ("number", unit)
    assert not any("training had" in found.message for found in model.findings)


LONG = [10**17 + number for number in range(6)]


@pytest.mark.parametrize(
    "columns",
    [[[1, 2] * 150 + LONG * 5], [[1, 2] * 500, LONG * 5], [[number] * 20 for number in LONG]],
    ids=["late in a file", "in a later part", "one in each part"],
)
def test_long_integers_are_never_merged(tmp_path, columns):
    model = plumbfit.fit(parts_of(tmp_path, *columns), "y")
    assert model.recipe.inputs[0].kind == "text"
    assert "long-integers" in {found.code for found in model.findings}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([[*amounts("{}"), "oops"]] * 2, "more in later parts"),
        ([[*amounts("{}"), *"abcdefgh"], [*"abcd"] * 9], "only one part"),
        ([amounts("{}"), [*"abcd"] * 9], "is read as text"),
    ],
)
def test_stray_text_in_parts_is_not_understated(tmp_path, columns, message):
    findings = plumbfit.fit(parts_of(tmp_path, *columns), "y").findings
    assert message in next(found.message for found in findings if found.code == "stray-text")


def test_no_file_or_folder_of_data_is_lost(tmp_path):
    for name in ("c=1/_p1.csv", "c=1/.p2.csv", "c=1/readme_3.csv", "c=2/p.csv", "c=4/p.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(column_of(amounts("{}")))
    (tmp_path / "c=1" / "_SUCCESS").write_text("done")
    assert plumbfit.fit(tmp_path / "c=1", "y").rows == 180
    assert list(plumbfit.fit(tmp_path / "**" / "*", "y").coefficients) == ["x", "other", "c"]


def test_files_that_are_named_unlike_data_are_reported_or_read(tmp_path):
    (parts_of(tmp_path, amounts("{}")) / "run.log").write_text(column_of(amounts("{}", 50)))
    [found] = (each for each in plumbfit.fit(tmp_path, "y").findings if each.code == "skipped-files")
    assert "'run.log'" in found.message
    assert plumbfit.fit(tmp_path / "*.log", "y").rows == 50


@pytest.mark.usefixtures("small_pieces")
def test_empty_rows_are_predicted_across_stretches_but_not_at_the_end(tmp_path):
    model = plumbfit.fit({"a": [1, 2, 4, 7], "y": [1, 3, 4, 8]}, "y")
    (tmp_path / "new.csv").write_text("a,b\n" + "1,2\n" * 300 + ",\n" * 80_000 + "3,4\n" + ",\n" * 80_000)
    assert len(model.predict(tmp_path / "new.csv")) == 80_301


@pytest.mark.usefixtures("small_pieces")
def test_a_copied_column_is_not_respelled_in_some_stretches_only(tmp_path):
    path, out = tmp_path / "late.csv", tmp_path / "out"
    path.write_text(column_of(["1,5", *["1,250"] * 20_000]))
    assert "--decimal" in run("scale", path, "-o", out, "--drop", "x", status=2).stderr
    run("scale", path, "-o", out, "--drop", "x", "--decimal", ",")
    assert set(pl.read_csv(out / "late.csv")["x"]) == {1.5, 1.25}


@pytest.mark.usefixtures("small_pieces")
def test_predict_says_that_a_count_is_of_one_part(tmp_path):
    plumbfit.fit(parts_of(tmp_path, amounts("{}")), "y", output=tmp_path / "model.json")
    (tmp_path / "new.csv").write_text(column_of([*amounts("{}"), "oops"] * 300))
    told = run("predict", tmp_path / "model.json", tmp_path / "new.csv").stderr
    assert "more in later parts" in " ".join(told.split())


def test_gathered_rows_are_diagnosed_as_those_in_memory(table, folder, monkeypatch):
    options = {"target": "y", "features": "a,stamp,shop"}
    expected = plumbfit.diagnose(table, **options).to_dict()["columns"]
    monkeypatch.setattr(sparsity, "_WORTH_SPARSE", 0)
    found = plumbfit.diagnose(folder, **options).to_dict()["columns"]
    for one, other in zip(found, expected, strict=True):
        assert (one.pop("spread") or {}) == pytest.approx(other.pop("spread") or {}, rel=1e-9)
        assert one == other


def test_a_classifier_whose_fold_has_no_feature_is_scored(tmp_path, assert_same):
    table = pl.DataFrame({"town": [None] * 20 + ["a", "b"] * 20, "y": [*"pqq"] * 20, "day": range(60)})
    for number, part in enumerate(table.iter_slices(30)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    options = {"target": "y", "time": "day", "alpha": 0.1}
    assert_same(plumbfit.fit(tmp_path, **options), plumbfit.fit(table, **options))
