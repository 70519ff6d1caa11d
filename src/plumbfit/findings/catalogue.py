"""Every kind of finding, gathered from the modules that define them."""

import pkgutil
from importlib import import_module

from plumbfit import findings
from plumbfit.findings.errors import InputError
from plumbfit.findings.finding import Kind
from plumbfit.findings.wording import quoted, suggestion


def kinds() -> list[Kind]:
    """In the order of their codes."""
    names = [f"{findings.__name__}.{module.name}" for module in pkgutil.iter_modules(findings.__path__)]
    values = (value for name in names for value in vars(import_module(name)).values())
    return sorted({value for value in values if isinstance(value, Kind)}, key=lambda kind: kind.code)


def kind_of(code: str) -> Kind:
    """A code may be given as it is printed, in brackets."""
    known = {kind.code: kind for kind in kinds()}
    if kind := known.get(code.strip("[]").casefold()):
        return kind
    raise InputError(f"There is no finding {quoted(code)}. {suggestion(code, known)}")
