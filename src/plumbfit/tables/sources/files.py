"""The files that a path stands for: itself, those in a folder, or those that match a pattern."""

import glob
import os
import re
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable

# What Spark, Dask, editors and people leave beside the parts of a table. Any other file is data.
_BESIDE_THE_DATA = re.compile(
    r"^_(?:success|(?:common_)?metadata|temporary|delta_log|spark_metadata|(?:started|committed)_.*)$"
    r"|^\._|^~\$|^\.(?!.*\.(?:[ct]sv|txt|parquet|xlsx|gz)$)|^readme(?:\.txt|\.rst)?$"
    r"|\.(?:md|json|html|crc|log|tmp)$",
    re.IGNORECASE,
)
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def files_of(source: str) -> list[str]:
    """In the order of their names, with `part-2` before `part-10`."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (never raises)
    try:
        if source == "-" or not (path.is_dir() or (not path.exists() and glob.has_magic(source))):
            return [source]
        found = path.iterdir() if path.is_dir() else map(Path, glob.iglob(str(path), recursive=True))  # noqa: PTH207
        entries = [entry for entry in found if not _BESIDE_THE_DATA.search(entry.name)]
    except OSError as error:
        raise InputError(f"Cannot read {printable(source)}: {str(error.strerror).lower()}.") from None
    files = [str(entry) for entry in entries if not entry.is_dir()]
    if path.is_dir() and len(files) < len(entries):
        pattern = printable(str(Path(source, "**", "*")))
        raise InputError(
            f"{printable(source)} holds other folders. To read their files too, give '{pattern}'."
        )
    if not files:
        raise InputError(f"There is no file {'in' if path.is_dir() else 'that matches'} {printable(source)}.")
    return sorted(files, key=_naturally)


def partition_of(file: str, source: str) -> dict[str, str | None]:
    """The columns that folders such as `year=2024` stand for, among those that a pattern ranges over."""
    if file == source:
        return {}
    pattern = Path(os.path.expanduser(source))  # noqa: PTH111 (never raises)
    fixed = list(takewhile(lambda part: not glob.has_magic(part), pattern.parts))
    pairs = (folder.partition("=") for folder in Path(file).parts[len(fixed) : -1])
    return {
        unquote(name): None if value == _HIVE_NULL else unquote(value)
        for name, equals, value in pairs
        if name and equals
    }


def _naturally(name: str) -> list[str]:
    return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", name)]
