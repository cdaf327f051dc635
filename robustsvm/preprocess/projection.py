"""Screening, scaling, PCA and replicate-noise scaling, folded into one affine map."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh
from sklearn.covariance import ledoit_wolf
from sklearn.utils.extmath import randomized_svd

from robustsvm.arrays import Floats, Ints

_EXACT_PCA_UP_TO = 400  # on the shorter side; past it a randomised solver is several times faster
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class Projection:
    """x ↦ ((x[columns] − centre) / scale) @ matrix, where no matrix means the identity."""

    columns: Ints
    centre: Floats
    scale: Floats
    matrix: Floats | None = None

    @classmethod
    def select(cls, columns: Ints) -> "Projection":
        return cls(columns, np.zeros(len(columns)), np.ones(len(columns)))

    def apply(self, X: Floats) -> Floats:
        scaled = X.take(self.columns, axis=1)
        scaled -= self.centre
        scaled /= self.scale
        return scaled if self.matrix is None else scaled @ self.matrix

    def then(self, matrix: Floats) -> "Projection":
        return replace(self, matrix=matrix if self.matrix is None else self.matrix @ matrix)

    def pull_back(self, gradients: Floats) -> Floats:
        """Gradients with respect to the outputs, as gradients with respect to x[columns]."""
        return (gradients if self.matrix is None else gradients @ self.matrix.T) / self.scale


def centred(X: Floats, columns: Ints, standardise: bool) -> Projection:
    """Centre the given columns, and divide each by its SD if asked. Constant ones are dropped."""
    kept = X.take(columns, axis=1)
    centre, spread = kept.mean(axis=0), kept.std(axis=0)
    varies = spread > _NEGLIGIBLE * np.abs(centre)
    scale = spread if standardise else np.ones_like(spread)
    return Projection(columns[varies], centre[varies], scale[varies])


def class_correlations(X: Floats, codes: Ints) -> Floats:
    """The root of each column's share of variance between classes: Pearson's |r|, for two."""
    deviations = X - X.mean(axis=0)
    members = (codes == np.unique(codes)[:, None]).astype(float)
    between = ((members @ deviations) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    total = np.einsum("ij,ij->j", deviations, deviations)
    return np.sqrt(np.divide(between, total, out=np.zeros_like(total), where=total > 0))


def most_discriminating(X: Floats, codes: Ints, count: int) -> Ints:
    if X.shape[1] <= count:
        return np.arange(X.shape[1])
    return np.sort(np.argsort(-class_correlations(X, codes), kind="stable")[:count])


def principal_axes(Z: Floats, count: int, exact: bool = False) -> Floats:
    """Up to `count` leading axes of centred rows, as columns; none without variance."""
    count = min(count, *Z.shape)
    if exact or min(Z.shape) <= max(_EXACT_PCA_UP_TO, 4 * count):
        wide = Z.shape[1] > len(Z)
        squares, vectors = eigh(Z @ Z.T if wide else Z.T @ Z, driver="evd")
        squares, axes = squares[::-1][:count], vectors[:, ::-1][:, :count]
        axes = Z.T @ axes if wide else axes
    else:
        _, singular, rows = randomized_svd(Z, count, n_iter=4, random_state=0)
        squares, axes = singular**2, rows.T
    axes = axes[:, squares > _NEGLIGIBLE * squares[0]]
    # An axis has no sign of its own; fixing one keeps results the same in any units.
    return axes / np.linalg.norm(axes, axis=0) * np.where(axes.sum(axis=0) < 0, -1, 1)


def group_means(X: Floats, groups: Ints) -> Floats:
    """The mean row of each group; groups are numbered from 0 with no gaps."""
    sizes = np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    return np.add.reduceat(X[np.argsort(groups, kind="stable")], starts, axis=0) / sizes[:, None]


def replicate_whitener(Z: Floats, patients: Ints) -> Floats:
    """The matrix that makes the scatter between one patient's replicates a unit ball."""
    patients = np.unique(patients, return_inverse=True)[1]
    residuals = (Z - group_means(Z, patients)[patients])[np.bincount(patients)[patients] > 1]
    if len(residuals) < 2 or not residuals.any():
        return np.eye(Z.shape[1])
    variances, axes = eigh(ledoit_wolf(residuals, assume_centered=True)[0])
    # A direction in which replicates never differ, such as age, must not swamp the others.
    return axes / np.sqrt(np.maximum(variances, 1e-3 * variances.mean())) @ axes.T


def with_unit_variance(projection: Projection, Z: Floats) -> tuple[Projection, Floats]:
    """Rescale a projection and its outputs `Z` to a total variance of 1."""
    spread = np.sqrt(Z.var(axis=0).sum())
    return replace(projection, scale=projection.scale * spread), Z / spread
