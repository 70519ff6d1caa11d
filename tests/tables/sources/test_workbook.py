import io
from datetime import datetime

import pytest
import xlsxwriter

from plumbfit.findings import InputError


@pytest.fixture(scope="module")
def book():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        workbook.add_worksheet("Empty")
        workbook.add_worksheet("Cover").write_column(0, 0, ["Exported by the sales team", "In May"])
        sheet = workbook.add_worksheet("Sales")
        sheet.write(0, 1, "Sales in May")
        sheet.write_row(2, 1, ["ratio", "mixed", None, "sold", "heat"])
        sheet.write_row(3, 1, [25.461, 1 / 3, None, datetime(2024, 5, 1), "27,3"])
        sheet.write_row(5, 1, [1.125, "n/a", None, datetime(2024, 5, 2), "24,5"])
        sheet.write_row(6, 1, [2.375, 1e-12, None, None, "21"])
        workbook.add_worksheet("Costs").write_column(0, 0, ["cost", 1, 2])
    return file.getvalue()


def test_a_sheet_keeps_every_digit(read, plain, book):
    table = read(book)
    assert plain(table) == {
        "ratio": [25.461, 1.125, 2.375],
        "mixed": [1 / 3, None, 1e-12],
        "sold": [datetime(2024, 5, 1), datetime(2024, 5, 2), None],
        "heat": [27.3, 24.5, 21],
    }
    assert table.where(1) == "row 6"


@pytest.mark.parametrize("sheet", ["Costs", "4", 4])
def test_choosing_a_sheet(read, plain, book, sheet):
    assert plain(read(book, sheet=sheet)) == {"cost": [1, 2]}


@pytest.mark.parametrize("stray", ["note", None], ids=["filled", "only coloured"])
def test_a_distant_cell_cannot_exhaust_memory(read, plain, stray):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        for name in ("Near", "Far"):
            sheet = workbook.add_worksheet(name)
            sheet.write_column(0, 0, ["cost", 1, 2])
        sheet.write("XFD90000", stray, workbook.add_format({"bg_color": "red"}))
    assert plain(read(file.getvalue(), sheet="Near" if stray else "Far")) == {"cost": [1, 2]}
    if stray:
        with pytest.raises(InputError, match="column XFD and row 90,000"):
            read(file.getvalue(), sheet="Far")


def test_faults(read, book):
    with pytest.raises(InputError, match="Did you mean 'Costs'"):
        read(book, sheet="cost")
    with pytest.raises(InputError, match="empty"):
        read(book, sheet="Empty")
    with pytest.raises(InputError, match="cut short"):
        read(book[:-100])
