"""One training set, with its inner folds and the spaces that methods are fitted in."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from robustsvm.arrays import Floats, Ints
from robustsvm.data.splits import Split, stratified_splits
from robustsvm.errors import InputError
from robustsvm.preprocess.projection import (
    Projection,
    centred,
    most_discriminating,
    principal_axes,
    replicate_whitener,
    with_unit_variance,
)
from robustsvm.study.classifier import Classifier
from robustsvm.study.spec import Preprocessing, Study

# "full" is the scaled features; the others have a total variance of 1. "plain" follows PCA, if any,
# "replicate" is that whitened by replicate noise, and "narrow" is only the strongest features.
Space = Literal["full", "plain", "replicate", "narrow"]
NARROW_FEATURES = 20
SPECTRAL_COMPONENTS = 15
_MIN_REPLICATES = 20  # extra rows per training set, below which their scatter is too poorly known


@dataclass(frozen=True, eq=False)
class Fitted:
    """A learner's answer: the classifier, what tuning chose, and tables about the fit."""

    classifier: Classifier
    size: float
    settings: dict[str, Any] = field(default_factory=dict)
    seconds: float | None = None
    trials: list[dict[str, Any]] = field(default_factory=list)
    paths: list[dict[str, Any]] = field(default_factory=list)
    by_rho: dict[float, Classifier] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Training:
    """Normalised rows that a method may learn from. `units` never straddle an inner split.

    Under the published protocol `frozen` is the projection fitted once on all samples, and a
    training set is the `rows` of a `whole` whose `memo` lets its folds share warm starts.
    """

    study: Study
    kind: str
    X: Floats
    codes: Ints
    units: Ints
    patients: Ints
    seed: int
    frozen: Projection | None = None
    whole: "Training | None" = None
    rows: Ints | None = None
    memo: dict[Any, Any] = field(default_factory=dict)

    def subset(self, rows: Ints) -> "Training":
        parts = {name: getattr(self, name)[rows] for name in ("X", "codes", "units", "patients")}
        return replace(self, **parts, whole=self if self.frozen else None, rows=rows, memo={})

    @property
    def n_classes(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def weights(self) -> Floats:
        balanced = self.study.class_weight == "balanced"
        return compute_sample_weight("balanced" if balanced else None, self.codes)

    @cached_property
    def splits(self) -> list[Split]:
        """The inner folds, less any whose training part lacks a class."""
        splits = stratified_splits(self.codes, self.units, self.study.inner_cv, self.seed)
        usable = [s for s in splits if len(np.unique(self.codes[s[0]])) == self.n_classes]
        if not usable:
            raise InputError(
                "A training fold has too few patients to tune on. Use more folds, or more patients."
            )
        return usable

    @cached_property
    def inner(self) -> list[tuple["Training", Ints]]:
        """Each inner training set, with the rows that it holds out."""
        return [(self.subset(train), held_out) for train, held_out in self.splits]

    @cached_property
    def spaces(self) -> tuple[Space, ...]:
        """The spaces that tuning may choose between."""
        if self.frozen:
            return ("plain",)
        steps = self.study.preprocessing
        replicates = len(self.X) - len(np.unique(self._cells))
        if steps.replicate_scaling == "on" and replicates:
            return ("replicate",)
        whiten = steps.replicate_scaling == "auto" and replicates >= _MIN_REPLICATES
        wide = self.kind != "spectra" and min(self.X.shape[1], steps.screen) > 5 * NARROW_FEATURES
        offered: dict[Space, bool] = {"plain": True, "replicate": whiten, "narrow": wide}
        return tuple(space for space, applies in offered.items() if applies)

    def inputs(self, space: Space) -> tuple[Projection, Floats]:
        """The projection into a space, learned from these rows, and the rows in that space."""
        if space not in self.memo:
            self.memo[space] = self._project(space)
        return self.memo[space]

    def _project(self, space: Space) -> tuple[Projection, Floats]:
        if self.whole:
            projection, Z = self.whole.inputs(space)
            return projection, Z[self.rows]
        if self.frozen:
            return self.frozen, self.frozen.apply(self.X)
        steps = self.study.preprocessing
        if space == "full":
            projection = scaled_features(self.X, self.codes, self.kind, steps)
            return projection, projection.apply(self.X)
        projection, Z = self.inputs("plain" if space == "replicate" else "full")
        if space == "narrow":
            best = projection.columns[most_discriminating(Z, self.codes, NARROW_FEATURES)]
            projection = centred(self.X, best, standardise=True)
            return with_unit_variance(projection, projection.apply(self.X))
        plain = space == "plain"
        matrix = compression(Z, self.kind, steps) if plain else replicate_whitener(Z, self._cells)
        if matrix is not None:
            projection, Z = projection.then(matrix), Z @ matrix
        return with_unit_variance(projection, Z)

    @property
    def _cells(self) -> Ints:
        """Replicates share a patient and a label: tumour and normal tissue are not replicates."""
        return self.patients * self.n_classes + self.codes


def scaled_features(X: Floats, codes: Ints, kind: str, steps: Preprocessing) -> Projection:
    """Spectra share one unit, so they are only centred. Other features are screened and scaled."""
    spectra = kind == "spectra"
    columns = np.arange(X.shape[1]) if spectra else most_discriminating(X, codes, steps.screen)
    projection = centred(X, columns, standardise=not spectra)
    if len(projection.columns) == 0:
        raise InputError("Every feature is constant in a training fold, so nothing can be learned.")
    return projection


def compression(Z: Floats, kind: str, steps: Preprocessing, exact: bool = False) -> Floats | None:
    """The PCA axes that the settings ask for, if any."""
    if isinstance(steps.components, int):
        return principal_axes(Z, steps.components, exact)
    if steps.components == "auto" and kind == "spectra":
        return principal_axes(Z, SPECTRAL_COMPONENTS, exact)
    # With more features than rows, all the axes lose nothing and make every later step cheaper.
    return principal_axes(Z, len(Z), exact) if Z.shape[1] > len(Z) else None
