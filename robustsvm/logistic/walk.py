"""One stride down the path: a block of λ values, solved on a few candidate columns.

It is compiled whole, so that folds in other threads need not wait for the interpreter.
"""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Bools, Floats, Ints
from robustsvm.compiled import compiled
from robustsvm.logistic.bystanders import End, end_at, likeliest, violators
from robustsvm.logistic.design import Design
from robustsvm.logistic.newton import KKT_TOLERANCE, descend
from robustsvm.logistic.workspace import Workspace, hand_over, workspace

_SPARE_CANDIDATES = 80  # beside twice as many as are in the model


class Front(NamedTuple):
    """The latest models, and what the solver knows about them."""

    columns: Ints  # the candidates
    coefs: Floats  # (models, 1 + candidates), the intercept first
    workspace: Workspace
    factored: int  # how many columns the workspace's factor holds


@compiled
def set_out(design: Design, shares: Floats, alpha: float, intercept: float) -> Front:
    none, coefs = np.empty(0, np.intp), np.empty((1, 1))
    coefs[0, 0] = intercept
    return Front(none, coefs, workspace(design, none, shares, alpha), len(none))


@compiled
def stride(
    design: Design,
    front: Front,
    first: End,
    last: End,
    lambdas: Floats,
    weights: Floats,
    count: int,
) -> tuple[Front, End, bool, bool]:
    """Solve for the last `count` of `lambdas`, whose others are those of the latest models.

    `first` and `last` are the ends of the block before. Candidates are added until no other
    column breaks its condition. Returns the new front and the block's end, whether the first
    candidates were enough, and whether every solve converged.
    """
    known = max(len(lambdas) - count, 1)  # at the start, the model without slopes
    wanted, models = np.zeros(weights.shape[1], np.bool_), front.coefs[-known:]
    for k, column in enumerate(front.columns):
        wanted[column] = models[0, 1 + k] != 0 or models[-1, 1 + k] != 0
    extra = likeliest(first, last, weights[-1], _SPARE_CANDIDATES + 2 * wanted.sum())
    slopes, limits = np.empty((count, len(design.signs))), lambdas[-count:].copy()
    for row in range(count):
        limits[row] *= 1 + KKT_TOLERANCE
    end, attempts, all_converged = last, 0, True
    while attempts == 0 or len(extra):
        for column in extra:
            wanted[column] = True
        front = _on_columns(design, front, wanted, models, len(lambdas))
        penalties = _penalties(lambdas[-count:], weights, front.columns)
        factored, converged = descend(
            front.workspace, front.factored, lambdas, penalties, front.coefs, slopes, attempts == 0
        )
        front, models = Front(front.columns, front.coefs, front.workspace, factored), front.coefs
        if attempts == 0:
            end = end_at(design, slopes[-1])
        extra = violators(design, last, end, slopes, limits, weights, front.columns)
        attempts, all_converged = attempts + 1, all_converged and converged
    return front, end, attempts == 1, all_converged


@compiled
def _on_columns(design: Design, front: Front, wanted: Bools, models: Floats, rows: int) -> Front:
    """A front on the wanted columns, with `rows` models of which `models` are the first."""
    columns = np.flatnonzero(wanted)
    places, place, kept = np.empty(1 + len(front.columns), np.intp), 0, 0
    places[0] = 0
    for k, column in enumerate(front.columns):
        while place < len(columns) and columns[place] < column:
            place += 1
        places[1 + k] = 1 + place if wanted[column] else -1
        kept += wanted[column]
    coefs = np.zeros((rows, 1 + len(columns)))
    for row in range(len(models)):
        for k in range(len(places)):
            if places[k] >= 0:
                coefs[row, places[k]] = models[row, k]
    old = front.workspace
    if kept == len(columns) == len(front.columns):
        return Front(columns, coefs, old, front.factored)
    new = workspace(design, columns, old.shares, old.alpha)
    return Front(columns, coefs, new, hand_over(old, new, front.factored, places))


@compiled
def _penalties(lambdas: Floats, weights: Floats, columns: Ints) -> Floats:
    penalties = np.zeros((len(lambdas), 1 + len(columns)))
    for row, lam in enumerate(lambdas):
        for k, column in enumerate(columns):
            penalties[row, 1 + k] = lam * weights[min(row, len(weights) - 1), column]
    return penalties
