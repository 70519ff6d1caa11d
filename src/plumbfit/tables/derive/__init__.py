"""Columns computed row by row from others, in a language that can do nothing else."""

from plumbfit.tables.derive.derivation import Derivation, parse_derivation

__all__ = ["Derivation", "parse_derivation"]
