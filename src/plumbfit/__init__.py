"""Linear models for tables: leak-free, in your units, and verified or flagged."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plumbfit.findings import DataWarning, Finding, InputError, NotVerifiedWarning

if TYPE_CHECKING:
    from plumbfit.api import diagnose, fit
    from plumbfit.diagnosis.diagnosis import Diagnosis
    from plumbfit.estimators.classifier import LinearClassifier
    from plumbfit.estimators.regressor import LinearRegressor
    from plumbfit.estimators.scalers import MinMaxScaler, RobustScaler, StandardScaler
    from plumbfit.model.file import load
    from plumbfit.model.fitted import Model
    from plumbfit.report.figures import figures

__all__ = [
    "DataWarning",
    "Diagnosis",
    "Finding",
    "InputError",
    "LinearClassifier",
    "LinearRegressor",
    "MinMaxScaler",
    "Model",
    "NotVerifiedWarning",
    "RobustScaler",
    "StandardScaler",
    "diagnose",
    "figures",
    "fit",
    "load",
]

# Loaded on first use: scikit-learn takes longer to import than the command takes to fit a small table.
_HOMES = {
    "Diagnosis": "diagnosis.diagnosis",
    "LinearClassifier": "estimators.classifier",
    "LinearRegressor": "estimators.regressor",
    "MinMaxScaler": "estimators.scalers",
    "Model": "model.fitted",
    "RobustScaler": "estimators.scalers",
    "StandardScaler": "estimators.scalers",
    "diagnose": "api",
    "figures": "report.figures",
    "fit": "api",
    "load": "model.file",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'plumbfit' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"plumbfit.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return __all__
