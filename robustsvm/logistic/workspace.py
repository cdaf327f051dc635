"""The arrays that the Newton steps work in."""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import compiled
from robustsvm.logistic.design import Design, gather


class Workspace(NamedTuple):
    """A problem on m columns and n samples, with the solver's buffers."""

    columns: Floats  # (m, n), each sample multiplied by its label's sign; row 0 is the intercept
    shares: Floats  # (n,) sample weights that sum to 1
    alpha: float
    margins: Floats  # (n,)
    slopes: Floats  # (n,) derivative of the loss in each margin
    curvature: Floats  # (n,)
    factored: Floats  # (n,) the curvature that `factor` was built from
    scratch: Floats  # (n,)
    factor: Floats
    active: Ints  # the factor's columns, in its order
    listed: Ints  # a passing list of columns
    signs: Floats  # (m,) ±1 for the factor's columns, else 0
    gradient: Floats  # the loss's gradient, in the order of `listed`
    origin: Floats  # (m,) where the current step started
    target: Floats  # (m,) where it would end
    pull: Floats  # minus the objective's gradient, in the factor's order
    step: Floats  # the Newton step, in the factor's order


@compiled
def workspace(design: Design, chosen: Ints, shares: Floats, alpha: float) -> Workspace:
    m, n = 1 + len(chosen), len(shares)
    columns = np.empty((m, n))
    for i, sign in enumerate(design.signs):
        columns[0, i] = sign
    gather(design, chosen, columns[1:])
    room = min(m, 4 * n + 16)  # an optimum needs at most n columns; the rest is for those passing
    by_sample, by_column = np.zeros((5, n)), np.zeros((6, m))
    return Workspace(
        columns, shares, alpha,
        by_sample[0], by_sample[1], by_sample[2], by_sample[3], by_sample[4],
        np.empty((room, room)), np.empty(room, np.intp), np.empty(m, np.intp),
        by_column[0], by_column[1], by_column[2], by_column[3], by_column[4], by_column[5],
    )  # fmt: skip


@compiled
def hand_over(old: Workspace, new: Workspace, size: int, places: Ints) -> int:
    """Copy the factor of `size` columns, given each old column's new place or −1 if it has none.

    Returns the size of the new workspace's factor: zero if a column of the old one is gone.
    """
    for row in range(size):
        place = places[old.active[row]]
        if place < 0:
            return 0
        new.active[row], new.signs[place] = place, old.signs[old.active[row]]
        for k in range(row + 1):
            new.factor[row, k] = old.factor[row, k]
    for i, curvature in enumerate(old.factored):
        new.factored[i] = curvature
    return size
