"""Results that show themselves in a terminal and in a notebook. Rich is imported only when one does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import RenderableType


class Displayed(ABC):
    @abstractmethod
    def __rich__(self) -> RenderableType: ...

    def __repr__(self) -> str:
        from plumbfit.model.terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from plumbfit.model.terminal import as_html

        return as_html(self)
