"""Validation of what callers hand to the logistic models."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats
from robustsvm.errors import InputError


def alpha(value: object) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"alpha must be a number from 0 to 1, not {value!r}.")
    return float(value)


def screen(count: int | None) -> int | None:
    if count is not None and (not isinstance(count, Integral) or count < 1):
        raise InputError(f"The screen must keep a whole number of features, not {count!r}.")
    return count


def non_negative(values: ArrayLike, name: str) -> Floats:
    array = np.asarray(values, dtype=float)
    if array.ndim != 1 or not np.all(np.isfinite(array) & (array >= 0)):
        raise InputError(f"{name} must be a list of finite numbers, none of them negative.")
    return array


def weights(values: ArrayLike | None, name: str, count: int) -> Floats:
    array = np.ones(count) if values is None else non_negative(values, name)
    if len(array) != count:
        raise InputError(f"{name} has {len(array)} values where {count} are needed.")
    return array


def two_class_data(
    X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """X in C or Fortran order, the labels as ±1, and sample weights that sum to 1."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or not X.size or y.shape != X.shape[:1]:
        raise InputError(f"X {X.shape} must be a table with one row per label of y {y.shape}.")
    if not X.flags.forc:
        X = np.ascontiguousarray(X)
    if not np.isin(y, (0, 1)).all():
        raise InputError("y must hold only 0 and 1.")
    shares = weights(sample_weight, "sample_weight", len(y))
    if not (shares[y == 0].any() and shares[y == 1].any()):
        raise InputError("Both classes are needed, but the samples hold only one class.")
    with np.errstate(invalid="ignore"):
        means = np.full(len(y), 0.5 / len(y)) @ X  # one quick pass that cannot overflow
    if not np.isfinite(means).all():
        raise InputError("X has missing or infinite values: impute or remove them first.")
    return X, np.where(y == 1, 1.0, -1.0), shares / shares.sum()
