"""Checking the optimality conditions of the columns that were left out of a solve.

A column's gradient is its product with the residuals. Along a block of the path the residuals stay
close to the plane through those at its two ends, whose gradients are known. By Cauchy–Schwarz, the
rest cannot move a gradient far, which clears nearly every column without reading it again.
"""

from functools import cached_property

import numpy as np

from robustsvm.arrays import Floats, Ints


class Bystanders:
    def __init__(self, X: Floats, residuals: Floats, gradient: Floats) -> None:
        self._X = X
        self._ends = [_unit(residuals, gradient)] * 2  # the residuals and gradient at each end

    def likeliest(self, weights: Floats, count: int) -> Ints:
        """The columns nearest to entering the model, if their gradients keep their course."""
        (_, first), (_, last) = self._ends
        return _largest(_ratio(np.abs(last + 0.7 * (last - first)), weights), count)

    def anchor(self, residuals: Floats) -> None:
        """Move on to the block that ends with these residuals."""
        self._ends = [self._ends[-1], _unit(residuals, residuals @ self._X)]

    def violators(self, residuals: Floats, lambdas: Floats, weights: Floats, solved: Ints) -> Ints:
        """The worst columns outside `solved` whose gradient exceeds λ × weight in any row."""
        doubtful = np.ones(self._X.shape[1], bool)
        if lambdas[-1] > 0:
            with np.errstate(over="ignore", invalid="ignore"):  # a bound that fails clears nothing
                doubtful = ~(self._bound(residuals / lambdas[:, None]) <= weights[-1])
        doubtful[solved] = False
        columns = np.flatnonzero(doubtful)
        if not len(columns):
            return columns
        if 3 * len(columns) < len(doubtful):
            gradients = residuals @ self._X[:, columns]
        else:
            gradients = (residuals @ self._X)[:, columns]
        excess = _ratio(np.abs(gradients), lambdas[:, None] * weights[:, columns]).max(axis=0)
        worst = _largest(excess, 50 + len(solved))
        return columns[worst[excess[worst] > 1]]

    def _bound(self, residuals: Floats) -> Floats:
        """For each column, a limit on the size of its product with any row of `residuals`."""
        (first, first_gradient), (last, last_gradient) = self._ends
        plane = np.array([first, last])
        # Any mix gives a valid bound; this least-squares one, kept solvable, gives a tight bound.
        overlap = 0.999999 * (first @ last)
        mix = residuals @ plane.T @ [[1, -overlap], [-overlap, 1]] / (1 - overlap**2)
        rest = residuals - mix @ plane
        # |a g + b h| ≤ (|a|/A + |b|/B) max(A|g|, B|h|), which is tight for A, B of the two ends.
        sizes = np.abs(mix)
        ends = sizes[0].sum(), sizes[-1].sum()
        peaks = np.maximum(np.abs(ends[0] * first_gradient), np.abs(ends[1] * last_gradient))
        in_plane = (sizes / ends).sum(axis=1).max() * peaks
        means, spreads = self._moments
        length = np.sqrt(np.einsum("ij,ij->i", rest, rest).max())
        return in_plane + spreads * length + means * np.abs(rest.sum(axis=1)).max()

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        """The size of each column's mean, and its length once centred, rounded upwards."""
        X, n = self._X, len(self._X)
        means = np.full(n, 1 / n) @ X
        return np.abs(means), np.sqrt((1 + 1e-10) * np.einsum("ij,ij->j", X, X) - n * means**2)


def _unit(residuals: Floats, gradient: Floats) -> tuple[Floats, Floats]:
    length = max(float(np.sqrt(residuals @ residuals)), 1e-150)
    return residuals / length, gradient / length


def _ratio(gradient: Floats, penalty: Floats) -> Floats:
    """The gradient as a multiple of the penalty, which may be zero."""
    with np.errstate(over="ignore"):
        return gradient / (penalty + 1e-300)


def _largest(values: Floats, count: int) -> Ints:
    if count >= len(values):
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
