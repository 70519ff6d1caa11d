"""Reading a Jupyter notebook."""

from pathlib import Path

import msgspec

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(msgspec.Struct):
    language: str = "python"


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def code_cells(path: Path) -> list[tuple[int, str]]:
    """Each with its number. Cells of every type are counted, from 1."""
    try:
        notebook = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_Notebook)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{quoted(str(path))} is not a notebook in format 4: {error}.") from None
    if (language := notebook.metadata.kernelspec.language).lower() != "python":
        raise InputError(f"{quoted(str(path))} is written in {quoted(language)}. Only Python can be audited.")
    cells = enumerate(notebook.cells, 1)
    return [(number, "".join(cell.source)) for number, cell in cells if cell.cell_type == "code"]
