"""Fitted steps as plain arrays. Held-out scoring and saved models use these same objects."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.special import log_expit, softmax

from robustsvm.arrays import Floats, Ints
from robustsvm.preprocess.counts import CountTransform, CountTransformer
from robustsvm.preprocess.projection import Projection
from robustsvm.svm.expansion import KernelExpansion, winners


@dataclass(frozen=True, eq=False)
class Normaliser:
    """The steps that all methods share: the count transform, if any, then median imputation."""

    counts: CountTransform | None
    fill: Floats

    @classmethod
    def fit(cls, X: Floats, kind: str) -> tuple["Normaliser", Floats]:
        """The normaliser learned from training rows, and those rows normalised."""
        counts = CountTransformer().fit(X).transform_ if kind == "counts" else None
        X = counts.apply(X) if counts else X
        normaliser = cls(counts, _medians(X))
        return normaliser, normaliser._impute(X)

    @property
    def columns(self) -> Ints:
        """For each output column, its number in the input."""
        return self.counts.genes if self.counts else np.arange(len(self.fill))

    def apply(self, X: Floats) -> Floats:
        return self._impute(self.counts.apply(X) if self.counts else X)

    def _impute(self, X: Floats) -> Floats:
        missing = np.isnan(X)
        return np.where(missing, self.fill, X) if missing.any() else X


def _medians(X: Floats) -> Floats:
    """Column medians over the values present, and 0 where none is. Sorting beats nanmedian."""
    ordered = np.sort(X, axis=0)
    present = (~np.isnan(ordered)).sum(axis=0)
    middle = np.take_along_axis(ordered, np.array([(present - 1) // 2, present // 2]), axis=0)
    return np.nan_to_num(middle.mean(axis=0))


@dataclass(frozen=True, eq=False)
class LinearScorer:
    """Scores Z @ weights + intercepts: one column for two classes, else one for each class."""

    weights: Floats
    intercepts: Floats
    link: Literal["none", "logistic", "softmax"] = "none"

    def decision(self, Z: Floats) -> Floats:
        return Z @ self.weights + self.intercepts

    def probabilities(self, scores: Floats) -> Floats | None:
        if self.link == "none":
            return None
        if scores.shape[1] == 1:
            return softmax(np.hstack([np.zeros_like(scores), scores]), axis=1)
        return softmax(log_expit(scores) if self.link == "logistic" else scores, axis=1)


@dataclass(frozen=True, eq=False)
class PairwiseScorer:
    """scikit-learn's SVC on three classes or more: each pair votes, and margins break ties."""

    pairs: KernelExpansion
    n_classes: int

    def decision(self, Z: Floats) -> Floats:
        margins = self.pairs.decision(Z)
        first, second = np.eye(self.n_classes)[np.transpose(_pairs(self.n_classes))]
        votes = (margins > 0) @ first + (margins <= 0) @ second
        lead = margins @ (first - second)
        return votes + lead / (3 * (np.abs(lead) + 1))


def _pairs(n_classes: int) -> list[tuple[int, int]]:
    return list(combinations(range(n_classes), 2))


Scorer = LinearScorer | PairwiseScorer | KernelExpansion


@dataclass(frozen=True, eq=False)
class Calls:
    """What a classifier says of some samples."""

    codes: Ints
    scores: Floats
    probabilities: Floats | None
    radius: Floats | None


@dataclass(frozen=True, eq=False)
class Classifier:
    """Normalised rows in, calls out. With two classes, a score above `threshold` is positive."""

    projection: Projection
    scorer: Scorer
    threshold: float = 0.0

    def scores(self, X: Floats) -> Floats:
        return self.scorer.decision(self.projection.apply(X)) - self.threshold

    def predict(self, X: Floats) -> Ints:
        return winners(self.scores(X))

    def call(self, X: Floats) -> Calls:
        Z, scorer = self.projection.apply(X), self.scorer
        raw = scorer.decision(Z)
        probabilities = scorer.probabilities(raw) if isinstance(scorer, LinearScorer) else None
        radius = None
        if isinstance(scorer, KernelExpansion):
            moved = replace(scorer, intercepts=scorer.intercepts + self.threshold)
            radius = moved.certified_radius(Z)
        return Calls(winners(raw - self.threshold), raw - self.threshold, probabilities, radius)
