import random
from datetime import datetime, timedelta

import pytest

from plumbfit.findings import InputError


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%y"),
        *("%B %d, %Y", "%Y-%m", "%Y-%m-%dT%H:%M:%S.%f", "%m/%d/%Y %I:%M %p", "%d.%m.%y %H:%M"),
    ],
)
def test_spellings_agree_with_strptime(column, plain, spelling):
    rng = random.Random(3)
    moments = [datetime(1970, 1, 1) + timedelta(seconds=rng.uniform(0, 3e9)) for _ in range(200)]
    cells = [moment.strftime(spelling) for moment in moments]
    assert plain(column(cells)) == [datetime.strptime(cell, spelling) for cell in cells]


def test_zones_become_utc(column, plain):
    cells = ["2024-01-02T03:00:00Z", "2024-01-02 08:30:00+05:30", "2024-01-01T22:00-0500"]
    assert plain(column(cells)) == [datetime(2024, 1, 2, 3)] * 3


def test_an_unknown_order_stops_only_the_use_of_the_dates(column, plain):
    cells = ["01/01/2024", "01/02/2024"]
    dates = column(cells)
    assert dates.format.kind == "date"
    with pytest.raises(InputError, match=r"'01/02/2024' on row 2 .*--date-order"):
        plain(dates)
    assert plain(column(cells, date_order="mdy"))[1] == datetime(2024, 1, 2)
    assert plain(column(cells, column(["31/01/2024"]).format))[1] == datetime(2024, 2, 1)


def test_both_orders_in_one_column(column, plain):
    with pytest.raises(InputError, match="two ways"):
        plain(column(["31/01/2024", "01/31/2024"]))


def test_an_impossible_date_is_missing_and_reported(column, plain):
    dates = column(["2023-02-27", "2023-02-28", "2023-02-29"])
    assert (plain(dates)[2], dates.findings[0].line) == (None, 3)


def test_versions_are_not_dates(column):
    assert column(["1.2.10", "1.3.11"]).format.kind == "text"
