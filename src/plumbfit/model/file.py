"""The files that plumbfit saves: versioned JSON that holds numbers and names, and nothing that can run."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Generic, TypeVar

import msgspec

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable
from plumbfit.model.fitted import Model
from plumbfit.model.rescaling import TableScaling
from plumbfit.tables import atomic_write, expanded

Content = TypeVar("Content")

MOST_BYTES = 2**30


@dataclass(frozen=True)
class _Label:
    format: str
    version: int


@dataclass(frozen=True)
class Format(Generic[Content]):
    noun: str
    version: int
    command: str
    content: type[Content]

    def encode(self, content: Content) -> bytes:
        # Options may be given as numpy scalars.
        fields: dict[str, Any] = msgspec.to_builtins(content, enc_hook=lambda scalar: scalar.item())
        fields.pop("cost_history", None)
        labelled = {"format": f"plumbfit-{self.noun}", "version": self.version, **fields}
        return msgspec.json.format(msgspec.json.encode(labelled), indent=1) + b"\n"

    def read(self, path: str | PathLike[str]) -> Content:
        name = printable(str(path))
        try:
            if expanded(path).stat().st_size > MOST_BYTES:
                raise InputError(
                    f"{name} is over {MOST_BYTES >> 30} GiB, which is more than any {self.noun}."
                )
            text = expanded(path).read_text(encoding="utf-8-sig")
            self._require_known(msgspec.json.decode(text, type=_Label), name)
            return msgspec.json.decode(text, type=self.content)
        except OSError as error:
            raise InputError(f"Cannot read the {self.noun} {name}: {error.strerror}.") from None
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            reason = printable(str(error))
            raise InputError(
                f"{name} is damaged or is not a plumbfit {self.noun} ({reason}). {self._hint}"
            ) from None

    @property
    def _hint(self) -> str:
        return f"Give the JSON file that `plumbfit {self.command} -o` wrote."

    def _require_known(self, label: _Label, name: str) -> None:
        if label.format != f"plumbfit-{self.noun}" or label.version < 1:
            raise InputError(f"{name} is not a plumbfit {self.noun}. {self._hint}")
        if label.version > self.version:
            raise InputError(
                f"{name} was saved by a newer plumbfit, in format version {label.version}; "
                f"this one reads up to version {self.version}. Upgrade plumbfit."
            )


MODEL = Format("model", 1, "fit", Model)
SCALING = Format("scaling", 1, "scale", TableScaling)


def save(model: Model, path: str | PathLike[str]) -> None:
    if model.diverged:
        raise InputError("This fit diverged, so it is not saved. Its findings give the remedy.")
    with atomic_write(path) as file:
        file.write(MODEL.encode(model))


def load(path: str | PathLike[str]) -> Model:
    """Read a model that `Model.save` or `plumbfit fit -o` wrote."""
    return MODEL.read(path)
