"""The outer folds of a study, and the units that they never split."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from robustsvm.arrays import Floats, Ints, Texts
from robustsvm.data.splits import Split, splits_from_folds, stratified_splits
from robustsvm.errors import InputError

MIN_UNITS_PER_CLASS = 3
_BATCH_FOLDS = 5


def numbered(values: np.ndarray) -> Ints:
    return np.unique(values, return_inverse=True)[1]


def joined(first: Ints, second: Ints) -> Ints:
    """The finest units in which rows that share either number stay together."""
    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, second + first.max() + 1)), shape=(size, size))
    return numbered(connected_components(links, directed=False)[1][first])


def units_of(X: Floats, patients: Ints) -> Ints:
    """Patients, merged wherever they share an identical row."""
    rows = pd.factorize(np.array([(row + 0.0).tobytes() for row in X], dtype=object))[0]
    return joined(patients, rows)


def require_enough(codes: Ints, units: Ints, patients: Ints, classes: tuple[str, ...]) -> None:
    for code, name in enumerate(classes):
        count = len(np.unique(units[codes == code]))
        if count < MIN_UNITS_PER_CLASS:
            merged = count < len(np.unique(patients[codes == code]))
            raise InputError(
                f"The class {name!r} has {count} usable patient{'' if count == 1 else 's'}"
                f"{' once those with identical rows count as one' if merged else ''}. Each class "
                f"needs {MIN_UNITS_PER_CLASS}: to learn from, to tune on and to test on. "
                "Leave this class out or join it with another."
            )


def outer_splits(
    cv: int | str, codes: Ints, units: Ints, batches: Texts | None, folds: Texts | None, seed: int
) -> list[Split]:
    if isinstance(cv, int):
        return stratified_splits(codes, units, cv, seed)
    if cv == "lopo":
        return splits_from_folds(units)
    if cv == "predefined":
        if folds is None:
            raise InputError("This dataset has no predefined folds. Give a number of folds.")
        if joined(units, numbered(folds)).max() < numbered(folds).max():
            raise InputError("The predefined folds put one patient on both sides of a split.")
        return splits_from_folds(folds)
    if batches is None:
        raise InputError("Folds of whole batches need a batch column, or spectra on several axes.")
    blocks = joined(units, numbered(batches))
    if blocks.max() == 0:
        raise InputError(
            "No batch can be held out: there is only one, or patients were measured across them."
        )
    return stratified_splits(codes, blocks, _BATCH_FOLDS, seed)


def require_all_classes(splits: list[Split], codes: Ints, classes: tuple[str, ...]) -> None:
    for train, _ in splits:
        for code in np.setdiff1d(codes, codes[train]):
            raise InputError(
                f"All samples of {classes[code]!r} fall in one fold or batch, so holding it out "
                "leaves none to learn from. The class cannot be told apart from that batch."
            )


def permuted(codes: Ints, units: Ints, rng: np.random.Generator) -> Ints:
    """Labels with no link to the data: swapped between patients, or within those with several."""
    n_classes = codes.max() + 1
    holds = np.zeros((units.max() + 1, n_classes), dtype=bool)
    holds[units, codes] = True
    renaming = np.tile(np.arange(n_classes), (len(holds), 1))
    pure = np.flatnonzero(holds.sum(axis=1) == 1)
    renaming[pure] = rng.permutation(holds[pure].argmax(axis=1))[:, None]
    for unit in np.flatnonzero(holds.sum(axis=1) > 1):
        renaming[unit, holds[unit]] = rng.permutation(np.flatnonzero(holds[unit]))
    return renaming[units, codes]
