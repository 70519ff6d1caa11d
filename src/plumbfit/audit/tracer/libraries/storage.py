"""Data that is written out and read back, through a file or a string."""

import io
import os
import re
from pathlib import Path
from typing import Any

from plumbfit.audit.tracer.libraries import outside
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.state.marks import Archive
from plumbfit.audit.tracer.state.trace import Trace
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.state.values import family, is_table, labels_of, shape_of
from plumbfit.audit.tracer.tracking.following import cells, follow, known, plain, tag

_WRITERS = re.compile(
    r"(to|write|sink)_(csv|parquet|pickle|feather|ipc|json|excel)|save(txt|z|z_compressed)?|dumps?"
)
_READERS = re.compile(r"(read|scan)_\w+|load(s|txt)?|genfromtxt")
_PLACES = re.compile(r"(file)?(path|name)\w*|file|fname|fp|source|io|excel_writer")
_LONGEST_PATH = 1000
_MOST_PARTS = 100


class _Saved:
    """The trails of a value, and of the values inside it."""

    def __init__(self, trace: Trace, value: Any) -> None:
        is_bundle = isinstance(value, list | tuple | dict) and len(value) <= _MOST_PARTS
        self.parts = {key: _Saved(trace, part) for key, part in cells(value).items()} if is_bundle else {}
        self.trail = (known if is_bundle else follow)(trace, value).trail
        self.labels = labels_of(value, self.trail.axis)

    def restore(self, call: Call, value: Any) -> None:
        trail, shape = self.trail, shape_of(value)
        if self.parts and isinstance(value, list | tuple | dict):
            for key, part in cells(value).items():
                if key in self.parts:
                    self.parts[key].restore(call, part)
            if trail.rows is None:
                tag(call.trace, value, trail)
        elif self.parts:
            # An archive reads its arrays only when they are asked for.
            tag(call.trace, value, Trail(shared=frozenset([Archive(self._trails())])))
        elif trail.rows is None or not is_table(value):
            tag(call.trace, value, trail)
        elif shape[trail.axis or 0] != len(trail.rows):
            if trail.marks:
                tag(call.trace, value, call.trace.lose(call.site, shape[0], trail.marks))
        else:
            tag(call.trace, value, self._relabelled(labels_of(value, trail.axis)))

    def _trails(self) -> dict[Any, Trail]:
        return {key: part.trail for key, part in self.parts.items()}

    def _relabelled(self, labels: Any) -> Trail:
        trail = self.trail
        if len(labels) == len(self.labels) and trail.columns:
            return trail.by_column(dict(zip(labels, map(trail.of_column, self.labels), strict=True)))
        return trail if set(labels) & set(self.labels) else trail.marked(trail.marks)


def transfer(call: Call) -> bool:
    if call.name in ("StringIO", "BytesIO", "getvalue", "encode", "decode") or call.name == "read":
        sources = (id(plain(each)) for each in call.operation.operands)
        if saved := next(filter(None, map(call.trace.saved.get, sources)), None):
            call.trace.saved[id(call.result)] = call.result, saved[1]
        return bool(saved)
    is_writer = _WRITERS.fullmatch(call.name)
    if not is_writer and not _READERS.fullmatch(call.name):
        return False
    places = [plain(operand) for keyword, operand in call.given if _PLACES.fullmatch(keyword or "path")]
    place = next(filter(_is_place, [*places, call.result] if is_writer else places), None)
    if place is None:
        return False
    key = _key(place)
    if is_writer:
        call.trace.saved[key] = place, _Saved(call.trace, _content(call, place))
    elif key in call.trace.saved:
        call.trace.saved[key][1].restore(call, call.result)
    elif marks := outside.of_unknown_file(call, key):
        call.returns(follow(call.trace, call.result).trail.plus(marks))
    elif (
        is_table(call.result)
        and isinstance(key, str)
        and not call.keywords.keys() & {"skiprows", "sheet_name"}
    ):
        # A file that is read twice holds the same rows both times.
        call.trace.saved[key] = None, _Saved(call.trace, call.result)
    return True


def _content(call: Call, place: Any) -> Any:
    if family(call.owner):
        return call.owner
    values = [
        plain(operand) for keyword, operand in call.given if keyword is None and plain(operand) is not place
    ]
    if call.name.startswith("savez"):
        named = {keyword: plain(operand) for keyword, operand in call.given if keyword}
        return named | {f"arr_{position}": value for position, value in enumerate(values)}
    return values[0] if values else None


def _is_place(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike | io.IOBase)


def _key(place: Any) -> str | int:
    """A file's full name, or the identity of a text or a buffer."""
    name = getattr(place, "name", place) if isinstance(place, io.IOBase) else place
    if isinstance(name, os.PathLike) or (isinstance(name, str) and "\n" not in name[:_LONGEST_PATH]):
        return re.sub(r"\.np[yz]$", "", str(Path(name).absolute()))
    return id(place)
