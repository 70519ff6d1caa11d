import json

import numpy as np
import pytest

from plumbfit.audit.files import audit_files


def raw(seed, rows=200):
    return np.random.default_rng(seed).gamma(3, [1, 40, 900], (rows, 3))


def zscore(values, learned_from, ddof=0):
    return (values - learned_from.mean(axis=0)) / learned_from.std(axis=0, ddof=ddof)


@pytest.fixture
def found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def found(train, test, form="%.17g"):
        for name, values in (("a.csv", train), ("b.csv", test)):
            np.savetxt(name, values, form, ",", header="x,y,z", comments="")
        return [(each.code, each.severity) for each in audit_files("a.csv", "b.csv").findings]

    return found


@pytest.mark.parametrize("form", ["%.17g", "%.6g", "%.4f"])
@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("rows", [60, 2000])
def test_where_a_zscore_was_learned(found, form, ddof, rows):
    for seed in range(3):
        both = raw(seed, rows)
        train, test = np.split(both, [rows * 4 // 5])
        assert found(zscore(train, both, ddof), zscore(test, both, ddof), form) == [("leak", "error")]
        assert found(zscore(train, train, ddof), zscore(test, test, ddof), form) == [("refit", "error")]
        assert found(zscore(train, train, ddof), zscore(test, train, ddof), form) == []


def test_single_precision(found):
    both = raw(0).astype(np.float32)
    assert found(*np.split(zscore(both, both), [150])) == [("leak", "error")]


def test_coarse_standard_normal_data_is_no_evidence(found):
    for seed in range(10):
        assert found(*np.split(np.random.default_rng(seed).normal(size=(400, 3)), [300]), "%.2f") == []


def test_ranges_and_fills_are_only_hints(found):
    both = raw(1)
    both[-1] = both.max(axis=0) + 1
    assert found(*np.split((both - both.min(axis=0)) / np.ptp(both, axis=0), [150])) == [("leak", "note")]
    both[::9, 0] = np.delete(both[:, 0], np.s_[::9]).mean()
    assert found(*np.split(both, [150])) == [("leak", "note")]


def test_rows_in_both_files(found):
    assert found(raw(2)[:150], raw(2)[145:]) == [("duplicates", "warning")]
    assert found(*np.split(np.random.default_rng(0).integers(0, 3, (200, 3)), [150])) == [
        ("duplicates", "note")
    ]


def test_the_command_says_that_silence_proves_nothing(found, command):
    found(raw(0), raw(1))
    report = json.loads(command("--train", "a.csv", "--test", "b.csv", "--json", status=0).stdout)
    assert report["findings"] == []
    assert "does not prove" in report["summary"]


def test_text_and_huge_numbers(write, command):
    write("k,v,d\n[red]a,1e300,2024-01-01\nb,-1e308,2024-01-02\nc,,2024-01-03\n", "a.csv")
    write("k,v,d\n[red]a,1e300,2024-01-01\nz,3,2024-01-05\n", "b.csv")
    assert "1 of the 2 test rows is also" in command("--train", "a.csv", "--test", "b.csv", status=1).output


@pytest.mark.parametrize(
    "test",
    [
        "town;sold;price\n Natal ;31.01.2024;1,5\nRio;14.02.2024;9\n",
        "TOWN,Sold,price\nNatal,31 Jan 2024,1.50\nRio,14 Feb 2024,9\n",
        "town,sold,price\nNatal,2024-01-31,\nRio,2024-02-14,\n",
    ],
)
def test_a_shared_row_is_found_however_it_is_written(write, command, test):
    write("town,sold,price\nNatal,2024-01-31,1.5\nRecife,2024-02-01,2\n,2024-02-02,3\n", "a.csv")
    result = command("--train", "a.csv", "--test", write(test, "b.csv"), status=1)
    assert "1 of the 2 test rows is also" in result.output


def test_dates_of_unknown_order_are_compared_as_written(write, command):
    write("sold,price\n01/02/2024,1\n03/04/2024,2\n05/06/2024,3\n", "a.csv")
    write("sold,price\n01/02/2024,1\n04/03/2024,2\n", "b.csv")
    assert "1 of the 2 test rows is also" in command("--train", "a.csv", "--test", "b.csv", status=1).output


def test_a_table_is_not_run_as_a_program(write, command):
    assert "--train FILE" in command(write("a,b\n1,2\n", "a.csv"), status=2).output


def test_files_with_nothing_in_common(write, command):
    arguments = "--train", write("a\n1\n2\n", "a.csv"), "--test", write("b\n1\n2\n", "b.csv")
    assert "no column in common" in command(*arguments, status=2).output
