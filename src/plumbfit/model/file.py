"""The model file: versioned JSON that holds numbers and names, and nothing that can run."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable
from plumbfit.model.fitted import Model
from plumbfit.tables import atomic_write

FORMAT = "plumbfit-model"
VERSION = 1
MOST_BYTES = 2**30


@dataclass(frozen=True)
class _Label:
    format: str
    version: int


def save(model: Model, path: str | PathLike[str]) -> None:
    if model.diverged:
        raise InputError("This fit diverged, so it is not saved. Its findings give the remedy.")
    fields = {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(model, enc_hook=_plain)}
    del fields["cost_history"]
    with atomic_write(Path(path)) as file:
        file.write(msgspec.json.format(msgspec.json.encode(fields), indent=2) + b"\n")


def _plain(value: Any) -> Any:
    """Options may be given as numpy scalars."""
    return value.item()


def load(path: str | PathLike[str]) -> Model:
    """Read a model that `Model.save` or `plumbfit fit -o` wrote."""
    name = printable(str(path))
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise InputError(f"{name} is over {MOST_BYTES >> 30} GiB, which is more than any model file.")
        _require_known(msgspec.json.decode(text, type=_Label), name)
        return msgspec.json.decode(text, type=Model)
    except OSError as error:
        raise InputError(f"Cannot read the model {name}: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        reason = printable(str(error))
        raise InputError(f"{name} is damaged or is not a plumbfit model ({reason}). Fit it again.") from None


def _require_known(label: _Label, name: str) -> None:
    if label.format != FORMAT or label.version < 1:
        raise InputError(f"{name} is not a plumbfit model.")
    if label.version > VERSION:
        raise InputError(
            f"{name} was saved by a newer plumbfit, in format version {label.version}; "
            f"this one reads up to version {VERSION}. Upgrade plumbfit."
        )
