import textwrap
from pathlib import Path

from plumbfit.findings.catalogue import kinds

PAGE = Path(__file__).parents[2] / "docs" / "findings.md"

HEAD = """\
<!-- Written by `make docs`, from the definitions in src/plumbfit/findings. -->

# Findings

A finding is one thing that you should know about a table, a fit or a script. It has a `code`, a `severity`,
a `message` about your data, a `remedy`, and `columns` or a `line` where they apply. `plumbfit explain CODE`
prints the entries below.

| Severity | Meaning |
|---|---|
| error | The result cannot be relied on |
| warning | The result stands, but may not mean what you expect |
| note | A choice was made for you, or there is something to be aware of |

Each entry gives the usual severity. A milder or graver case of the same kind can have another.
"""


def entry(kind):
    return f"## `{kind.code}`\n\n{textwrap.fill(f'*{kind.severity}.* {kind.meaning}', 116)}\n"


def test_the_page_is_current(updating):
    expected = "\n".join([HEAD, *map(entry, kinds())])
    if updating:
        PAGE.write_text(expected, encoding="utf-8")
    assert PAGE.read_text(encoding="utf-8") == expected, "Run `make docs`."
