"""The arrays that the Newton steps work in."""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints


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


def workspace(columns: Floats, shares: Floats, alpha: float) -> Workspace:
    m, n = columns.shape
    room = min(m, 4 * n + 16)  # an optimum needs at most n columns; the rest is for those passing
    margins, slopes, curvature, factored, scratch = np.zeros((5, n))
    signs, gradient, origin, target, pull, step = np.zeros((6, m))
    return Workspace(
        columns, shares, alpha, margins, slopes, curvature, factored, scratch,
        np.empty((room, room)), np.zeros(room, np.intp), np.zeros(m, np.intp),
        signs, gradient, origin, target, pull, step,
    )  # fmt: skip


def hand_over(old: Workspace, new: Workspace, size: int, places: Ints) -> int:
    """Copy the factor of `size` columns, given each old column's new place or −1 if it has none.

    Returns the size of the new workspace's factor: zero if a column of the old one is gone.
    """
    active = places[old.active[:size]]
    if (active < 0).any():
        return 0
    new.active[:size], new.signs[active] = active, old.signs[old.active[:size]]
    new.factor[:size, :size], new.factored[:] = old.factor[:size, :size], old.factored
    return size
