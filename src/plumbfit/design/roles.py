"""Which columns play which part in a fit."""

from dataclasses import dataclass

from plumbfit.design.options import ColumnOptions
from plumbfit.design.sheet import Sheet
from plumbfit.findings import InputError
from plumbfit.findings.wording import quoted


@dataclass(frozen=True)
class Roles:
    target: str | None
    weights: str | None
    groups: str | None
    time: str | None
    features: tuple[str, ...]
    """The columns that may become features."""
    categorical: frozenset[str]
    insisted: frozenset[str]
    """The features that the user asked for by name."""

    @property
    def special(self) -> list[str]:
        return [name for name in (self.target, self.weights, self.groups, self.time) if name is not None]


def assign_roles(sheet: Sheet, target: str | None, options: ColumnOptions) -> Roles:
    given = {"target": target, "weights": options.weights, "groups": options.groups, "time": options.time}
    special = {role: None if name is None else sheet.known(str(name)) for role, name in given.items()}
    taken = {name: role for role, name in reversed(special.items()) if name is not None}
    named = None if options.features is None else sheet.named(options.features)
    for role, name in [*special.items(), *(("features", name) for name in named or ())]:
        if name is not None and taken.get(name, role) != role:
            raise InputError(
                f"{quoted(name)} is the {taken[name]} column, so it cannot be given as the {role} too."
            )
    unused = {*taken, *sheet.named(options.drop)}
    candidates = sheet.names if named is None else dict.fromkeys([*named, *sheet.derivations])
    features = tuple(name for name in candidates if name not in unused)
    for name in sheet.derivations.keys() & set(features):
        if special["target"] in sheet.ancestry([name]):
            raise InputError(f"{quoted(name)} is derived from the target, so it would leak the answer.")
    categorical = frozenset(sheet.named(options.categorical))
    insisted = frozenset([*(named or ()), *sheet.derivations, *categorical])
    return Roles(**special, features=features, categorical=categorical, insisted=insisted)
