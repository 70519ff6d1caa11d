"""The files that a path stands for: itself, those in a folder, or those that match a pattern."""

import glob
import os
import re
from pathlib import Path

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable

# What Spark, Dask and people leave beside the parts of a table.
_BESIDE_THE_DATA = re.compile(r"^[._~]|\.(?:md|json|html|crc|log|tmp)$|^readme", re.IGNORECASE)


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


def _naturally(name: str) -> list[str]:
    return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", name)]
