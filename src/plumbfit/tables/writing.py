"""CSV that is safe to open in a spreadsheet and to print to a terminal."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator

import polars as pl

from plumbfit.findings.wording import printable
from plumbfit.tables.atomic import atomic_write, standard_output

_CELLS_PER_BLOCK = 2_000_000
_LEAST_BLOCK_ROWS = 2_000
_FORMULA = r"^\s*[=+\-@\u{FF1D}\u{FF0B}\u{FF0D}\u{FF20}]"  # Some spreadsheets obey the full-width forms.
# A sign followed by one number, in any country's spelling, or by nothing but signs, calls no function.
_HARMLESS = r"^\s*[+-](?:-*|(?:[A-Z]{0,2}\p{Sc})?[\d.,'\s]+(?:[eE][+-]?\d+)?\s*[%\p{Sc}]?)\s*$"
# One quick pass that clears ordinary words and plain numbers, negative ones too.
_WORTH_A_LOOK = rf"\p{{Cc}}|{_FORMULA}.*[^0-9.,]|^\s*[^\w\s+\-]"
_CONTROLS = [chr(code) for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n"]
_ESCAPES = {"\r\n": "\n"} | {control: printable(control) for control in _CONTROLS}


def write_csv(
    frames: pl.DataFrame | Iterable[pl.DataFrame], destination: str | os.PathLike[str] | None
) -> None:
    """Write frames with the same columns as one UTF-8 CSV: to a path, atomically, or to standard output."""
    blocks = csv_blocks([frames] if isinstance(frames, pl.DataFrame) else frames)
    if destination is not None:
        with atomic_write(destination) as file:
            file.writelines(blocks)
    elif hasattr(sys.stdout, "buffer"):
        with standard_output() as file:
            file.writelines(blocks)
    else:  # A notebook's standard output takes only text.
        sys.stdout.writelines(block.decode() for block in blocks)


def csv_blocks(frames: Iterable[pl.DataFrame], *, guarded: bool = True) -> Iterator[bytes]:
    """Unless `guarded`, formulas get no mark, and lose the one that an earlier writing gave them."""
    written = _defused if guarded else _restored
    names: list[str] = []
    for frame in frames:
        if not names:
            names = frame.columns
            yield _encoded(written(pl.Series(names, dtype=pl.String)).to_frame().transpose())
        yield from _rows(
            frame if frame.columns == names else pl.DataFrame([frame[name] for name in names]), written
        )


def _rows(frame: pl.DataFrame, written: Callable[[pl.Series], pl.Series]) -> Iterator[bytes]:
    for block in frame.iter_slices(max(_LEAST_BLOCK_ROWS, _CELLS_PER_BLOCK // frame.width)):
        safe = {str(position): written(_flattened(cells)) for position, cells in enumerate(block)}
        yield _encoded(pl.DataFrame(safe))


def _encoded(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_csv(buffer, include_header=False)
    return buffer.getvalue()


def _flattened(cells: pl.Series) -> pl.Series:
    """The cells as text, unless they are numbers, booleans or dates."""
    if isinstance(cells.dtype, pl.Categorical | pl.Enum):
        return cells.cast(pl.String)
    if cells.dtype.is_nested() or isinstance(cells.dtype, pl.Binary | pl.Duration | pl.Object):
        return pl.Series([None if cell is None else str(cell) for cell in cells.to_list()], dtype=pl.String)
    return cells


def _defused(cells: pl.Series) -> pl.Series:
    """Spell out control characters, and put the spreadsheets' mark for text, `'`, before a formula."""
    cells = cells.alias("cell")  # polars takes a name such as ^a$ for a pattern.
    if cells.dtype != pl.String or not cells.str.contains(_WORTH_A_LOOK).any():
        return cells
    shown = cells.str.replace_many(_ESCAPES, leftmost=True)
    return ("'" + shown).zip_with(_is_formula(shown), shown)


def _restored(cells: pl.Series) -> pl.Series:
    cells = cells.alias("cell")
    if cells.dtype != pl.String:
        return cells
    shown = cells.str.replace_many(_ESCAPES, leftmost=True)
    bare = shown.str.strip_prefix("'")
    return bare.zip_with(_is_formula(bare), shown)


def _is_formula(cells: pl.Series) -> pl.Series:
    return cells.str.contains(_FORMULA) & ~cells.str.contains(_HARMLESS)
