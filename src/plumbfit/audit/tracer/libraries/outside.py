"""Rows that go where no trail can follow: to a database, another program, or code held in a string."""

import re
from pathlib import Path

from plumbfit.audit.tracer.libraries import names
from plumbfit.audit.tracer.libraries.call import Call
from plumbfit.audit.tracer.state.marks import NO_MARKS, Lost, Marks, dependence, union
from plumbfit.audit.tracer.state.trail import Trail
from plumbfit.audit.tracer.state.values import is_table
from plumbfit.audit.tracer.tracking.following import follow

_SENDERS = {"to_sql", "write_database", "execute", "executemany", "register", "writerow", "writerows"}
_QUERIES = {
    "execute",
    "executescript",
    "read_sql",
    "read_sql_query",
    "read_sql_table",
    "read_database",
    "sql",
}
_LAUNCHERS = {"run", "call", "check_call", "check_output", "Popen", "system", "getoutput", "run_cell_magic"}
_COMPUTES = re.compile(r"\b(python[\d.]*|Rscript|julia|awk|make|dvc|sqlite3|duckdb)\b|\.(py|sh|R)\b")
_LEARNS = re.compile(rf"\b({'|'.join(names.REDUCTIONS | names.SELF_LEARNING)}|fit|fit_transform)\(")
_AGGREGATES = re.compile(r"\b(avg|min|max|median|std\w*|var\w*|quantile\w*|percent\w*|ntile)\s*\(", re.I)
# One plain GROUP BY makes new rows, such as customers out of orders. An ordered window looks only back.
_MAKES_ROWS = re.compile(r"\s*select\b(?!.*\b(select|over)\b).*\bgroup\s+by\b", re.I | re.S)
_MOVING = re.compile(r"\b(avg|min|max|std\w*)\s*\([^()]*\)\s*over\s*\([^()]*\border\s+by\b", re.I)


def note_departure(call: Call) -> None:
    trace = call.trace
    if call.name in _SENDERS:
        trails = (each.trail for each in call.operands)
        trace.sent |= union(dependence(trail.marks) for trail in trails if trail.rows is not None)
    elif call.name in _LAUNCHERS and call.library in ("subprocess", "posix", "nt", "plumbfit"):
        if _COMPUTES.search(str([each.value for each in call.args])):
            trace.outsider = Lost(call.site, "it cannot see what this program learns", opaque=True)
    elif (call.function is exec or call.function is eval) and learns(call.args[0].value):
        trace.dead_ends.add(Lost(call.site, f"it cannot see inside {call.name}", opaque=True))


def learns(code: object) -> bool:
    return isinstance(code, str) and bool(_LEARNS.search(code))


def query(call: Call) -> bool:
    text = call.argument(0, "sql", "query").value if call.name in _QUERIES else None
    if type(text).__name__ == "TextClause":  # SQLAlchemy's
        text = str(text)
    if not isinstance(text, str):
        return False
    marks = _returning(call, "these rows have been through a database")
    if _AGGREGATES.search(_MOVING.sub("", text)) and not _MAKES_ROWS.match(text):
        marks |= {Lost(call.site, "it cannot see which rows this query summarises", opaque=True)}
        if re.match(r"\s*(create|insert|update)\b", text, re.I):
            call.trace.sent |= marks
    if is_table(call.result):
        call.returns(follow(call.trace, call.result).trail.plus(marks))
    elif marks:
        call.returns(Trail(shared=marks))
    else:
        # A cursor serves one query after another.
        call.trace.shadow.forget(call.result)
    return True


def of_unknown_file(call: Call, name: str | int) -> Marks:
    """What may have gone into a file or a buffer that was not seen being saved."""
    trace = call.trace
    if not (trace.sent or trace.outsider):
        return NO_MARKS
    if isinstance(name, str) and not (Path(name).exists() and Path(name).stat().st_mtime >= trace.started):
        return NO_MARKS
    return _returning(call, "it did not see how this file was written").union(filter(None, [trace.outsider]))


def _returning(call: Call, reason: str) -> Marks:
    return call.trace.sent and call.trace.sent | {Lost(call.site, reason)}
