"""Standardising the features of one training set, and screening them by correlation."""

from dataclasses import dataclass

import numpy as np

from robustsvm.arrays import Floats, Ints

# A feature that varies by less than this share of its size holds only rounding error.
_CONSTANT = 1e-13
# New values are cut off at this many SD, so that sums of them stay finite.
_LIMIT = 1e100


@dataclass(frozen=True)
class Scaling:
    """The screened columns, with their means and standard deviations."""

    columns: Ints
    centres: Floats
    scales: Floats

    def apply(self, X: Floats) -> Floats:
        """The screened columns of X, standardised, in Fortran order."""
        features = np.ascontiguousarray(X.T[self.columns])
        with np.errstate(over="ignore"):
            features -= self.centres[:, None]
            features /= self.scales[:, None]
        return np.clip(features, -_LIMIT, _LIMIT, out=features).T


def fit_scaling(X: Floats, signs: Floats, shares: Floats, keep: int | None) -> Scaling:
    """Keep the `keep` columns with the largest Pearson correlation, and no constant one."""
    units = magnitudes(X)
    values = X / units  # so that no square overflows
    centres = values.mean(axis=0)
    values -= centres
    scales = np.sqrt(np.einsum("ij,ij->j", values, values) / len(X))
    varying = np.flatnonzero(scales > _CONSTANT)
    covariance = (shares * (signs - shares @ signs)) @ values
    strength = np.abs(covariance[varying] / scales[varying]).round(12)  # rounding keeps ties tied
    columns = np.sort(varying[np.argsort(-strength, kind="stable")[:keep]])
    return Scaling(columns, (centres * units)[columns], (scales * units)[columns])


def magnitudes(X: Floats) -> Floats:
    """The largest absolute value in each column, but never zero."""
    return np.maximum(np.maximum(X.max(axis=0), -X.min(axis=0)), 1e-280)
