"""Column names: tidying them, and finding known ones that were typed a little differently."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable, quoted


def numbered(position: int) -> str:
    """The name of a column that has none."""
    return f"column_{position + 1}"


def tidied(name: str) -> str:
    """The name as a person would type it: accents composed, and each run of white space one space."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def folded(name: str) -> str:
    return tidied(name).casefold()


def matched(names: Sequence[str], known: Collection[str]) -> dict[str, str]:
    """Map the name that each column goes by to its own.

    A column goes by a known name that is otherwise absent, if it alone matches it but for case and spaces.
    """
    known = set(known)
    absent = known.difference(names)
    spare = [name for name in names if name not in known] if absent else []
    wanted, offered = Counter(map(_key, absent)), Counter(map(_key, spare))
    by_folded = {key: name for name in absent if wanted[key := _key(name)] == offered[key] == 1}
    renamed = {name: by_folded.get(_key(name), name) for name in spare}
    return {renamed.get(name, name): name for name in names}


def _key(name: str) -> str:
    """Writing spells out control characters, and puts `'` before a name that would run as a formula."""
    return printable(folded(name)).removeprefix("'")


def refuse_duplicates(names: Sequence[str], place: str) -> None:
    first_seen: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if first_seen.setdefault(name, number) != number:
            raise InputError(
                f"Columns {first_seen[name]} and {number} of {place} are both named {quoted(name)}. "
                "Rename one of them."
            )
