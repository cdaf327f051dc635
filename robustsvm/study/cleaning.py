"""The steps that learn nothing, and so may run once, outside the folds."""

from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from robustsvm.arrays import Floats, Ints, Texts
from robustsvm.data.dataset import Dataset
from robustsvm.preprocess.chain import clean_spectra
from robustsvm.preprocess.projection import group_means
from robustsvm.preprocess.settings import SpectraSettings

CACHE_BYTES = 256 * 2**20


@dataclass(frozen=True, eq=False)
class Cleaned:
    """The usable samples, their row numbers in the input, and why each other row was dropped."""

    data: Dataset
    kept: Ints
    dropped: dict[int, str]


def clean(data: Dataset, settings: SpectraSettings | None, axis: Floats | None = None) -> Cleaned:
    if data.kind != "spectra" or settings is None:
        empty = np.isnan(data.X).all(axis=1)
        dropped = dict.fromkeys(np.flatnonzero(empty).tolist(), "It has no values.")
        return Cleaned(data.take(~empty) if dropped else data, np.flatnonzero(~empty), dropped)
    X, final_axis, kept, dropped = _clean_spectra(data, settings, axis)
    unnamed = data.feature_names[:0]
    bare = replace(
        data, X=data.X[:, :0], axis=None, kind="table", recorded=(), feature_names=unnamed
    )
    names = _point_names(np.asarray(final_axis))
    spectra = replace(bare.take(kept), X=X, axis=final_axis, kind="spectra", feature_names=names)
    return Cleaned(spectra, kept, dropped)


def _point_names(axis: Floats) -> Texts:
    """Each position, to the fewest digits from six that tell all of them apart."""
    for digits in range(6, 18):
        names = np.char.mod(f"%.{digits}g", axis)
        if len(set(names)) == len(names):
            break
    return names


# Only numbers that follow from the key are cached, so no visitor's names or notes reach another.
@cached(
    LRUCache(CACHE_BYTES, getsizeof=lambda outcome: outcome[0].nbytes + 1024),
    key=lambda data, settings, axis: (data.digest, settings, None if axis is None else tuple(axis)),
    lock=Lock(),
)
def _clean_spectra(
    data: Dataset, settings: SpectraSettings, axis: Floats | None
) -> tuple[Floats, Floats | None, Ints, dict[int, str]]:
    cleaned = clean_spectra(data, settings, axis)
    cleaned.data.X.flags.writeable = False
    return cleaned.data.X, cleaned.data.axis, cleaned.kept, dict(cleaned.dropped)


def cells_of(data: Dataset) -> Ints:
    """Numbers the pairs of patient and label, in order of first appearance."""
    labels = data.y if data.y is not None else np.zeros(len(data), dtype=str)
    _, first, cells = np.unique(
        np.column_stack([data.patients, labels]), axis=0, return_index=True, return_inverse=True
    )
    return np.argsort(np.argsort(first))[cells]


def mean_rows(X: Floats, cells: Ints) -> Floats:
    """Each cell's mean over the values that are present."""
    present = group_means((~np.isnan(X)).astype(float), cells)
    means = group_means(np.nan_to_num(X), cells)
    return np.divide(means, present, out=np.full_like(means, np.nan), where=present > 0)


def averaged(data: Dataset, cells: Ints) -> Dataset:
    """One row for each cell, named after its patient."""
    firsts = data.take(np.unique(cells, return_index=True)[1])
    names = firsts.sample_ids if firsts.groups is None else firsts.groups
    return replace(firsts, X=mean_rows(data.X, cells), sample_ids=names)
