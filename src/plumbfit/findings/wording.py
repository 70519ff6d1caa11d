"""Phrases and figures that many messages need."""

import difflib
from collections.abc import Iterable, Sequence

_MOST_LISTED = 8
_LONGEST_QUOTE = 80


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a terminal shows them and obeys none."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A user's name or value, safe and short enough to stand in a message."""
    short = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
    return f"'{printable(short)}'"


def listed(names: Sequence[str], total: int | None = None) -> str:
    """`'a', 'b' and 'c'`, or the first few and a count of the rest."""
    return some_of([quoted(name) for name in names[:_MOST_LISTED]], total or len(names))


def some_of(phrases: Sequence[str], total: int | None = None, most: int = _MOST_LISTED) -> str:
    """`a, b and c`, or the first few and a count of the rest."""
    shown, total = list(phrases[:most]), total or len(phrases)
    if total > most:
        shown.append(f"{total - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float | None, digits: int = 6, blank: str = "n/a") -> str:
    if value is None:
        return blank
    # Rounding can add a digit, and 9999.7 should not turn into 1e+04.
    return f"{value:.0f}" if 10**digits - 1 <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"


def grouped(value: float | None, digits: int = 6) -> str:
    """As `number` writes it, but with commas in a large one."""
    is_large = value is not None and 10 ** min(digits, 4) <= abs(value) < 1e12
    return f"{value:,.0f}" if is_large else number(value, digits)


def percent(share: float) -> str:
    """Never rounded to 0% or to 100%."""
    if 0.995 <= share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def p_text(p_value: float | None) -> str:
    return "" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def nearest(name: str, known: Iterable[str]) -> str:
    """The question that follows an unknown name, or nothing if no known one is like it."""
    by_folded = {other.casefold(): other for other in known}
    close = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f"Did you mean {quoted(by_folded[close[0]])}?" if close else ""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The nearest known name, or else the choices."""
    names = list(known)
    return nearest(name, names) or f"The choices are {listed(names)}."
