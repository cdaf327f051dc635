"""Does a robust classifier beat an ordinary one on your data?"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the command line starts without numpy or scikit-learn.
_HOMES = {
    "DPDLogisticRegression": "logistic.estimator",
    "Dataset": "data.dataset",
    "InputError": "errors",
    "Model": "study.model",
    "Result": "study.result",
    "RobustSVC": "svm.estimator",
    "Study": "study.spec",
    "dpd_path": "logistic.path",
    "load": "data.catalog",
    "read": "data.reading",
    "run": "study.runner",
    "train": "study.model",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'robustsvm' has no attribute {name!r}")
    return getattr(import_module(f"robustsvm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
