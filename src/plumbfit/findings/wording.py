"""Phrases that many messages need."""

import difflib
from collections.abc import Iterable, Sequence

_MOST_LISTED = 8
_LONGEST_QUOTE = 80


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a terminal shows them and obeys none."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A user's name or value, safe and short enough to stand in a message."""
    short = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
    return f"'{printable(short)}'"


def listed(names: Sequence[str], total: int | None = None) -> str:
    """`'a', 'b' and 'c'`, or the first few and a count of the rest."""
    return some_of([quoted(name) for name in names[:_MOST_LISTED]], total or len(names))


def some_of(phrases: Sequence[str], total: int | None = None) -> str:
    """`a, b and c`, or the first few and a count of the rest."""
    shown, total = list(phrases[:_MOST_LISTED]), total or len(phrases)
    if total > _MOST_LISTED:
        shown.append(f"{total - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that follows an unknown name: the nearest known one, or else the choices."""
    names = list(known)
    by_folded = {other.casefold(): other for other in names}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {quoted(by_folded[nearest[0]])}?"
    return f"The choices are {listed(names)}."
