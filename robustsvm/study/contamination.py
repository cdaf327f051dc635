"""The gene paper's contamination: leverage points and flipped labels."""

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.data.splits import stratified_splits
from robustsvm.logistic.variants import Variant, fit_variants


def contaminate(
    X: Floats,
    codes: Ints,
    rng: np.random.Generator,
    leverage: float = 0.05,
    flips: float = 0.05,
    shift: float | None = 5.0,
    units: Ints | None = None,
) -> tuple[Floats, Ints]:
    """Copies with one share of the units moved against their class and another share relabelled.

    `shift` is in standard deviations; None takes the paper's "twice the mean". Without `units`,
    every row is its own.
    """
    units = np.arange(len(X)) if units is None else units
    moved, flipped = pick_rows(units, codes, rng, leverage, flips)
    if len(moved):
        X = move_rows(X, codes, moved, misleading_shifts(X, codes, shift))
    n_classes = codes.max() + 1
    cells = _cells(units, codes)
    wrong = codes.copy()
    wrong[flipped] += rng.integers(1, n_classes, cells.max() + 1)[cells[flipped]]
    return X, wrong % n_classes


def pick_rows(units: Ints, codes: Ints, rng: np.random.Generator, *shares: float) -> list[Ints]:
    """Disjoint random sets of rows, one for each share of the units.

    Two units of every class stay untouched, so that a model can still be tuned.
    """
    cells = _cells(units, codes)
    class_of_cell = np.zeros(cells.max() + 1, dtype=np.intp)
    class_of_cell[cells] = codes
    order = rng.permutation(len(class_of_cell))
    spared = [order[class_of_cell[order] == code][-2:] for code in np.unique(codes)]
    eligible = order[~np.isin(order, np.concatenate(spared))]
    ends = np.cumsum([max(round(share * len(order)), share > 0) for share in shares])
    return [np.flatnonzero(np.isin(cells, chosen)) for chosen in np.split(eligible, ends)[:-1]]


def misleading_shifts(X: Floats, codes: Ints, shift: float | None) -> Floats:
    """For each class, the move of the features that a plain LASSO selects away from that class."""
    size = 2 * X.mean(axis=0) if shift is None else shift * X.std(axis=0)
    splits = stratified_splits(codes, np.arange(len(X)), 3, seed=0)
    lasso = [Variant(alpha=0.0, penalty="lasso")]

    def towards(code: int) -> Floats:
        fit = fit_variants(X, (codes == code).astype(np.intp), lasso, splits=splits)[0]
        return np.sign(fit.coef) * size

    if codes.max() == 1:
        return np.outer([1, -1], towards(1))
    return -np.array([towards(code) for code in range(codes.max() + 1)])


def move_rows(X: Floats, codes: Ints, rows: Ints, shifts: Floats) -> Floats:
    moved = X.copy()
    moved[rows] += shifts[codes[rows]]
    return moved


def _cells(units: Ints, codes: Ints) -> Ints:
    """A patient's samples of one class go wrong together."""
    return np.unique(units * (codes.max() + 1) + codes, return_inverse=True)[1]
