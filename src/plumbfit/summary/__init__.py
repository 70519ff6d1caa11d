"""Mergeable statistics of rows: moments, cross-products, a QR factor and quantiles."""

from plumbfit.summary.moments import CrossProducts, Factor, Moments
from plumbfit.summary.sample import Sample

__all__ = ["CrossProducts", "Factor", "Moments", "Sample"]
