"""Folds that keep each unit (a patient, say) whole."""

import numpy as np

from robustsvm.arrays import Ints

Split = tuple[Ints, Ints]


def stratified_splits(codes: Ints, units: Ints, n_folds: int, seed: int) -> list[Split]:
    """(train, test) row numbers, with each class's units dealt evenly over the folds.

    Units are dealt in a random order. scikit-learn's StratifiedGroupKFold sorts them by size,
    so that its repeats barely differ. There are never more folds than units.
    """
    unit_of_row = np.unique(units, return_inverse=True)[1]
    n_units = unit_of_row.max() + 1
    holds = np.zeros((n_units, np.max(codes) + 1), dtype=bool)
    holds[unit_of_row, codes] = True
    # Sorting on the rarest class first keeps its units adjacent, hence in different folds.
    commonest_first = np.argsort(-holds.sum(axis=0), kind="stable")
    shuffled = np.random.default_rng(seed).permutation(n_units)
    order = np.lexsort([shuffled, *holds.T[commonest_first]])
    fold_of_unit = np.empty(n_units, dtype=np.intp)
    fold_of_unit[order] = np.arange(n_units) % n_folds
    return splits_from_folds(fold_of_unit[unit_of_row])


def splits_from_folds(folds: np.ndarray) -> list[Split]:
    """One split for each distinct value, which it holds out."""
    return [(np.flatnonzero(folds != f), np.flatnonzero(folds == f)) for f in np.unique(folds)]
