"""A whole dataset taken through preprocessing, to look at. No study learns from this."""

from dataclasses import dataclass

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.data.dataset import Dataset
from robustsvm.errors import InputError
from robustsvm.preprocess.projection import centred, principal_axes
from robustsvm.preprocess.settings import SpectraSettings
from robustsvm.study.classifier import Normaliser
from robustsvm.study.cleaning import Cleaned, clean

MOST_COMPONENTS = 30


@dataclass(frozen=True, eq=False)
class Preview:
    """`X` is the normalised data, `scores` its PCA, and `shares` each component's variance."""

    cleaned: Cleaned
    normaliser: Normaliser
    X: Floats
    scores: Floats
    shares: Floats


def preview(data: Dataset, settings: SpectraSettings | None) -> Preview:
    cleaned = clean(data, settings or SpectraSettings())
    if len(cleaned.kept) == 0:
        raise InputError(
            f"Every sample is dropped. The first: {next(iter(cleaned.dropped.values()))}"
        )
    normaliser, X = Normaliser.fit(cleaned.data.X, data.kind)
    Z = centred(X, np.arange(X.shape[1]), standardise=data.kind == "table").apply(X)
    scores = Z @ principal_axes(Z, MOST_COMPONENTS) if Z.size else Z
    return Preview(cleaned, normaliser, X, scores, (scores**2).sum(axis=0) / (np.vdot(Z, Z) or 1))
