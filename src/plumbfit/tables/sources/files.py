"""The files that a path stands for: itself, those in a folder, or those that match a pattern."""

import glob
import re
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from plumbfit.findings import Finding, InputError
from plumbfit.findings.reading import SKIPPED_FILES
from plumbfit.findings.wording import listed, printable
from plumbfit.tables.sources.content import expanded, explained

# What Spark, Dask, editors and people leave beside the parts of a table, and is never one of them.
_MARKER = re.compile(
    r"^_(?:success|(?:common_)?metadata|temporary|delta_log|spark_metadata|(?:started|committed)_.*)$"
    r"|^\._|^~\$|^\.(?!.*\.(?:[ct]sv|txt|parquet|xlsx|gz)$)|^readme(?:\.txt|\.rst|\.md)?$|\.crc$",
    re.IGNORECASE,
)
_SELDOM_DATA = {".md", ".json", ".html", ".log", ".tmp"}
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def files_of(source: str) -> tuple[list[str], tuple[Finding, ...]]:
    """In the order of their names, with `part-2` before `part-10`; and a finding on any that are left out."""
    path = expanded(source)
    with explained(printable(source)):
        if source == "-" or not (path.is_dir() or (not path.exists() and glob.has_magic(source))):
            return [source], ()
        found = path.iterdir() if path.is_dir() else map(Path, glob.iglob(str(path), recursive=True))  # noqa: PTH207
        entries = [entry for entry in found if not _MARKER.search(entry.name)]
    files = [str(entry) for entry in entries if not entry.is_dir()]
    if path.is_dir() and len(files) < len(entries):
        pattern = printable(str(Path(source, "**", "*")))
        raise InputError(
            f"{printable(source)} holds other folders. To read their files too, give '{pattern}'."
        )
    if not files:
        raise InputError(f"There is no file {'in' if path.is_dir() else 'that matches'} {printable(source)}.")
    files.sort(key=_naturally)
    doubtful = {file: Path(file).name for file in files if Path(file).suffix.lower() in _SELDOM_DATA}
    if len(doubtful) in (0, len(files)):
        return files, ()
    finding = SKIPPED_FILES.found(
        f"Left out {listed([*doubtful.values()])} in {printable(source)}.",
        "Nothing to do, unless they are parts of the table: then give them the ending of the others.",
    )
    return [file for file in files if file not in doubtful], (finding,)


def partition_of(file: str, source: str) -> dict[str, str | None]:
    """The columns that folders such as `year=2024` stand for, among those that a pattern ranges over."""
    if file == source:
        return {}
    fixed = list(takewhile(lambda part: not glob.has_magic(part), expanded(source).parts))
    pairs = (folder.partition("=") for folder in Path(file).parts[len(fixed) : -1])
    return {
        unquote(name): None if value == _HIVE_NULL else unquote(value)
        for name, equals, value in pairs
        if name and equals
    }


def _naturally(name: str) -> list[str]:
    return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", name)]
