"""Scalers that replace scikit-learn's by changing the import."""

from plumbfit.estimators.scalers.minmax import MinMaxScaler
from plumbfit.estimators.scalers.robust import RobustScaler
from plumbfit.estimators.scalers.standard import StandardScaler

__all__ = ["MinMaxScaler", "RobustScaler", "StandardScaler"]
