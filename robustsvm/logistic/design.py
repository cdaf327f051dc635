"""The features as the compiled solver reads them: in place, in whichever order they are stored."""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import compiled

_SAMPLES_AT_ONCE, _COLUMNS_AT_ONCE = 32, 128  # to stay in the processor's cache


class Design(NamedTuple):
    """X with each sample multiplied by its label's sign."""

    values: Floats  # X or its transpose, in C order
    transposed: bool
    signs: Floats
    means: Floats  # the size of each column's mean
    spreads: Floats  # each column's length once centred, rounded upwards


def design_of(X: Floats, signs: Floats) -> Design:
    transposed, n = not X.flags.c_contiguous, len(X)
    values = np.ascontiguousarray(X.T if transposed else X).view()
    values.flags.writeable = False  # one type for any X, and so one compilation
    with np.errstate(over="ignore", invalid="ignore"):  # a bound that fails clears no column
        means = np.full(n, 1 / n) @ X
        spreads = np.sqrt((1 + 1e-10) * np.einsum("ij,ij->j", X, X) - n * means**2)
    return Design(values, transposed, signs, np.abs(means), spreads)


@compiled
def gather(design: Design, columns: Ints, out: Floats) -> None:
    """Write the signed columns into the rows of `out`."""
    values, signs = design.values, design.signs
    if design.transposed:
        for k, column in enumerate(columns):
            for i in range(len(signs)):
                out[k, i] = values[column, i] * signs[i]
        return
    for start in range(0, len(signs), _SAMPLES_AT_ONCE):
        stop = min(start + _SAMPLES_AT_ONCE, len(signs))
        for k, column in enumerate(columns):
            for i in range(np.uintp(start), np.uintp(stop)):  # unsigned: no test for negatives
                out[k, i] = values[i, np.uintp(column)] * signs[i]


@compiled
def gradients(design: Design, slopes: Floats, columns: Ints) -> Floats:
    """The loss's gradient in `columns`, for each row of its derivatives in the margins."""
    found = np.empty((len(slopes), len(columns)))
    if 3 * len(columns) < len(design.means):
        gathered = np.zeros((min(len(columns), _COLUMNS_AT_ONCE), len(design.signs)))
        for start in range(0, len(columns), len(gathered)):
            some = columns[start : start + len(gathered)]
            gather(design, some, gathered)
            products = np.dot(slopes, gathered.T)
            for row in range(len(slopes)):
                for k in range(len(some)):
                    found[row, start + k] = products[row, k]
        return found
    residuals = np.empty_like(slopes)
    for row in range(len(slopes)):
        for i, sign in enumerate(design.signs):
            residuals[row, i] = slopes[row, i] * sign
    if design.transposed:
        every = np.dot(residuals, design.values.T)
    else:
        every = np.dot(residuals, design.values)
    for row in range(len(slopes)):
        for k, column in enumerate(columns):
            found[row, k] = every[row, column]
    return found


@compiled
def whole_gradient(design: Design, residuals: Floats) -> Floats:
    """residuals @ X"""
    if design.transposed:
        return np.dot(design.values, residuals)
    return np.dot(residuals, design.values)
