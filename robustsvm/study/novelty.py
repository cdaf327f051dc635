"""Flagging samples unlike the training data, by the two distances of a PCA model."""

from dataclasses import dataclass, replace

import numpy as np

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.data.splits import stratified_splits
from robustsvm.preprocess.projection import Projection, centred, principal_axes

_COMPONENTS = 10
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Novelty:
    """A sample is unusual if it lies too far along the principal axes, or too far off them."""

    scaling: Projection
    axes: Floats
    spreads: Floats
    limits: Floats

    @classmethod
    def fit(cls, X: Floats, units: Ints, standardise: bool) -> "Novelty":
        """Limits come from held-out patients, who lie farther off the axes than fitted ones."""
        splits = stratified_splits(np.zeros_like(units), units, _FOLDS, seed=0)
        unseen = np.vstack(
            [cls._unlimited(X[train], standardise).distances(X[test]) for train, test in splits]
        )
        middle, upper, top = np.percentile(unseen, [50, 75, 99], axis=0)
        limits = np.maximum(top, middle + 4.5 * (upper - middle))  # about 3 SDs, were they normal
        model = cls._unlimited(X, standardise)
        # With many features, fitted samples lie farther along the axes than new ones do.
        limits = np.maximum(limits, np.percentile(model.distances(X), 99, axis=0))
        return replace(model, limits=np.maximum(limits, 1e-6 * limits.max()))

    @classmethod
    def _unlimited(cls, X: Floats, standardise: bool) -> "Novelty":
        scaling = centred(X, np.arange(X.shape[1]), standardise)
        Z = scaling.apply(X)
        if Z.size:
            scaling = replace(scaling, scale=scaling.scale * Z.std())
            Z /= Z.std()
        axes = principal_axes(Z, min(_COMPONENTS, len(Z) // 4 + 1)) if Z.size else np.zeros((0, 0))
        return cls(scaling, axes, (Z @ axes).std(axis=0), np.full(2, np.inf))

    def distances(self, X: Floats) -> Floats:
        """Hotelling's T and the length of the residual, a column each."""
        Z = self.scaling.apply(X)
        scores = Z @ self.axes
        parts = scores / self.spreads, Z - scores @ self.axes.T
        return np.column_stack([np.linalg.norm(part, axis=1) for part in parts])

    def flags(self, X: Floats) -> Bools:
        return np.asarray((self.distances(X) > self.limits).any(axis=1))
