"""Which columns play which part in a fit."""

from dataclasses import dataclass

from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted, suggestion
from plumbfit.model.options import Names, Options
from plumbfit.tables import Table


@dataclass(frozen=True)
class Roles:
    target: str
    weights: str | None
    features: tuple[str, ...]


def assign_roles(table: Table, target: str, options: Options) -> Roles:
    taken: dict[str, str] = {}
    for role, name in (("target", target), ("weights", options.weights)):
        if name is not None:
            _refuse_taken(_known(table, str(name)), role, taken)
            taken[str(name)] = role
    dropped = set(column_names(table, options.drop))
    named = None if options.features is None else column_names(table, options.features)
    for name in named or ():
        _refuse_taken(name, "features", taken)
    features = [name for name in (table.names if named is None else named) if name not in taken]
    features = [name for name in features if name not in dropped]
    if not features:
        raise InputError(f"There is no column left in {table.name} to predict {quoted(str(target))} from.")
    return Roles(str(target), None if options.weights is None else str(options.weights), tuple(features))


def column_names(table: Table, given: Names) -> list[str]:
    """The columns meant, each once. A comma separates names, except inside a name that the table has."""
    known, names = set(table.names), []
    for entry in map(str, [given] if isinstance(given, str) else given):
        pieces = entry.split(",")
        while pieces:
            count = next((n for n in range(len(pieces), 1, -1) if ",".join(pieces[:n]).strip() in known), 1)
            name, pieces = ",".join(pieces[:count]), pieces[count:]
            if name.strip():
                names.append(name if name in known else _known(table, name.strip()))
    return list(dict.fromkeys(names))


def _known(table: Table, name: str) -> str:
    if name not in table.names:
        hint = "" if table.has_header else "It has no header, so its columns are numbered. "
        raise InputError(
            f"There is no column {quoted(name)} in {table.name}. {hint}{suggestion(name, table.names)}"
        )
    return name


def _refuse_taken(name: str, role: str, taken: dict[str, str]) -> None:
    if name in taken:
        raise InputError(f"{quoted(name)} is the {taken[name]} column, so it cannot be in the {role} too.")
