"""Standardising and screening the features of one training set, plainly or robustly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robustsvm.arrays import Floats, Ints
from robustsvm.errors import InputError
from robustsvm.logistic import checks

_MAD_TO_SD = 1.4826
# In robust SDs beyond both class medians: values are kept up to the first, ignored from the second.
_KEEP, _IGNORE = 2.0, 4.0
# Standardised values are cut off here, so that their squares and sums stay accurate.
_LIMIT = 1e6


@dataclass(frozen=True)
class Scaling:
    """The screened columns of a training set, with their centres and scales."""

    columns: Ints
    centres: Floats
    scales: Floats
    tamed: Floats  # the training set standardised; if robust, with outlying values pulled in

    def apply(self, X: Floats) -> Floats:
        """The screened columns of X, standardised."""
        with np.errstate(over="ignore"):
            return np.clip((X[:, self.columns] - self.centres) / self.scales, -_LIMIT, _LIMIT)


def screen_features(X: ArrayLike, y: ArrayLike, keep: int = 2000, robust: bool = True) -> Ints:
    """The numbers of the `keep` columns most correlated with y in {0, 1}, in column order.

    The robust screen first pulls in outlying values. Constant columns are never kept.
    """
    return fit_scaling(*checks.two_class_data(X, y, None), keep, robust).columns


def fit_scaling(
    X: Floats, signs: Floats, shares: Floats, keep: int | None, robust: bool
) -> Scaling:
    if keep is not None and keep < 1:
        raise InputError(f"The screen must keep at least one feature, not {keep}.")
    features = np.array(X.T, order="C")
    if robust:
        _tame(features, signs)
    centres, scales = _standardise(features)
    labels = signs - shares @ signs
    strength = np.abs(features @ (shares * labels)).round(12)  # rounding must not break ties
    varying = np.flatnonzero(scales > 0)
    columns = np.sort(varying[np.argsort(-strength[varying], kind="stable")[:keep]])
    return Scaling(columns, centres[columns], scales[columns], features[columns].T)


def _standardise(features: Floats) -> tuple[Floats, Floats]:
    """Give each row mean 0 and SD 1, in place. A constant row gets the scale 0."""
    units = np.maximum(np.abs(features).max(axis=1), np.finfo(float).tiny)
    features /= units[:, None]  # so that no square overflows
    centres = features.mean(axis=1)
    features -= centres[:, None]
    scales = np.sqrt(np.einsum("ij,ij->i", features, features) / features.shape[1])
    scales[scales < 1e-13] = 0.0
    features /= np.where(scales > 0, scales, np.inf)[:, None]
    return centres * units, scales * units


def _tame(features: Floats, signs: Floats) -> None:
    """Pull values that are far from both classes back to the centre, in place."""
    (first, first_mad), (second, second_mad) = (
        _median_and_mad(features.compress(signs == sign, axis=1)) for sign in (-1, 1)
    )
    spread = _MAD_TO_SD * np.maximum(first_mad, second_mad)
    spread[spread == 0] = np.inf
    low = np.minimum(first, second) - _KEEP * spread
    high = np.maximum(first, second) + _KEEP * spread
    rows, samples = np.nonzero((features < low[:, None]) | (features > high[:, None]))
    values = features[rows, samples]
    edges = np.clip(values, low[rows], high[rows])
    fade = (_IGNORE - _KEEP) * spread[rows]
    kept = 1 - np.minimum(np.abs(values - edges), fade) / fade
    centres = (first[rows] + second[rows]) / 2
    features[rows, samples] = centres + kept * (edges - centres)


def _median_and_mad(rows: Floats) -> tuple[Floats, Floats]:
    """Each row's median and median absolute deviation. Overwrites `rows`."""
    medians = _median(rows)
    rows -= medians[:, None]
    return medians, _median(np.abs(rows, out=rows))


def _median(rows: Floats) -> Floats:
    rows.sort(axis=1)  # vectorised, and so several times quicker than np.median
    count = rows.shape[1]
    return rows[:, (count - 1) // 2] / 2 + rows[:, count // 2] / 2
