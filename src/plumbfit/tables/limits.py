"""The largest inputs that are accepted. They stop mistakes and hostile files, and lie above real use."""

from plumbfit.findings import InputError

MAX_COLUMNS = 100_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_DECOMPRESSED_BYTES = 4 * 2**30
MAX_EMPTY_SHEET_CELLS = 2**23
MAX_EXPRESSION_CHARACTERS = 10_000
MAX_EXPRESSION_DEPTH = 150


def check_columns(count: int, source: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"There are {count:,} columns in {source}, and the limit is {MAX_COLUMNS:,}.")


def check_decompressed(size: int, source: str) -> None:
    if size > MAX_DECOMPRESSED_BYTES:
        raise InputError(
            f"{source} unpacks to more than the limit of {MAX_DECOMPRESSED_BYTES / 2**30:g} GiB. "
            "Save it as plain CSV or as Parquet."
        )
