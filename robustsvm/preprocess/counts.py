"""From raw RNA-seq counts to expression on a log₂-like scale of even variance."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from robustsvm.arrays import Floats, Ints
from robustsvm.errors import InputError
from robustsvm.preprocess.dispersion import dispersion_trend

_FEWEST_REFERENCE_GENES = 100
_SPARSE_SHARE = 0.2  # with more zeros than this among the reference genes, a median misleads


@dataclass(frozen=True, eq=False)
class CountTransform:
    """All that was learned from the training samples. Both methods treat each row on its own.

    `genes` and `reference_genes` are column numbers of the raw counts. `reference` holds the
    latter's geometric means, and dispersion = `asymptotic_dispersion` + `extra_poisson` / mean.
    """

    genes: Ints
    reference_genes: Ints
    reference: Floats
    asymptotic_dispersion: float
    extra_poisson: float

    def size_factors(self, X: Floats) -> Floats:
        """Each sample's sequencing depth relative to the training reference."""
        return _size_factors(np.take(X, self.reference_genes, axis=1), self.reference)

    def apply(self, X: Floats) -> Floats:
        """The kept genes, variance-stabilised. One unit is a doubling where counts are high."""
        _refuse_negative(X)
        scale = self.asymptotic_dispersion / (1 + self.extra_poisson)
        values = np.take(X, self.genes, axis=1) * (scale / self.size_factors(X))[:, None]
        # DESeq2's closed form, rearranged: log₂[(√u + √(1+u))² / 4s] for u = s × normalised count.
        np.arcsinh(np.sqrt(values, out=values), out=values)
        values *= 2 / math.log(2)
        values -= math.log2(4 * scale)
        return values


class CountTransformer(TransformerMixin, BaseEstimator):
    """Filter genes, correct for sequencing depth and stabilise the variance, as DESeq2 does.

    A gene is kept if it has `min_count` counts in a share `min_share` of the training samples.
    Missing counts stay NaN. The fitted state is `transform_`, a `CountTransform`.
    """

    def __init__(self, min_count: float = 10, min_share: float = 0.2) -> None:
        self.min_count = min_count
        self.min_share = min_share

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        counts = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        _refuse_negative(counts)
        genes = self._expressed_genes(counts)
        kept = np.take(counts, genes, axis=1)
        steady = _most_detected(kept)
        steady_counts = np.take(kept, steady, axis=1)
        reference = _geometric_means(steady_counts)
        trend = dispersion_trend(kept, _size_factors(steady_counts, reference))
        self.transform_ = CountTransform(genes, genes[steady], reference, *trend)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        counts = validate_data(
            self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False
        )
        return self.transform_.apply(counts)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return names[self.transform_.genes]

    def _expressed_genes(self, counts: Floats) -> Ints:
        share = ((counts >= self.min_count) & (counts > 0)).mean(axis=0)
        genes = np.flatnonzero((share >= self.min_share) & (share > 0))
        if len(genes) == 0:
            raise InputError(
                f"No gene has {self.min_count:g} counts in {self.min_share:.0%} of the samples. "
                "If these values are not raw counts, read them as expression."
            )
        return genes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.positive_only = True
        return tags


def _refuse_negative(counts: Floats) -> None:
    if (counts < 0).any():
        raise InputError(
            "Negative values in data that should be raw counts. "
            "If it is already normalised, read it as expression."
        )


def _most_detected(counts: Floats) -> Ints:
    """The genes seen in every sample or, where those are too few, the ones seen most often."""
    detections = (counts > 0).sum(axis=0)
    needed = min(_FEWEST_REFERENCE_GENES, math.ceil(len(detections) / 10))
    return np.flatnonzero(detections >= np.sort(detections)[-needed])


def _geometric_means(counts: Floats) -> Floats:
    detected = counts > 0
    return np.exp(np.log(np.where(detected, counts, 1)).sum(axis=0) / detected.sum(axis=0))


def _size_factors(counts: Floats, reference: Floats) -> Floats:
    return np.array([_size_factor(sample, reference) for sample in counts])


def _size_factor(sample: Floats, reference: Floats) -> float:
    present = ~np.isnan(sample)
    sample, reference = sample[present], reference[present]
    if not sample.any():
        return 1.0
    if np.mean(sample == 0) > _SPARSE_SHARE:
        return float(sample.sum() / reference.sum())
    ratios = np.sort(sample / reference)  # a vectorised sort beats numpy.median's selection
    return float(ratios[(len(ratios) - 1) // 2] + ratios[len(ratios) // 2]) / 2
