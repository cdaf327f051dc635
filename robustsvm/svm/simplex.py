"""A simplex whose basis is only the support and γ, against the samples exactly on the margin.

It works in rounds. Each computes the basis's values and duals afresh, prices every column, and
pivots on a small part of the problem: the support, the most promising other columns, and the
samples nearest their margin. A round that raises the true objective is taken back.
"""

from enum import IntEnum

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import add_rows, compiled, dot, smallest
from robustsvm.svm.basis import Basis, Point, basis_matrix, complete_duals, locate, update_pull
from robustsvm.svm.pivoting import descend
from robustsvm.svm.scaling import Scaled, sketch
from robustsvm.svm.subproblem import extract, near_rows, restrict

_FEWEST_ROWS = 100
_DARING = 0.5  # how far a round may move the average row, in distances to the nearest one left out
_WORK_PER_CALL = 1e9  # matrix entries
_OPTIMALITY = 1e-8  # share of a price by which a reduced cost may be negative
_ROUNDING = 2e-15  # and share of the sum of the duals, whose rounding it inherits
_DRIFT = 1e-6  # relative error of the updated inverse at which it is computed anew


class Status(IntEnum):
    OPTIMAL = 0
    PAUSED = 1
    STALE = 2  # the inverse has gathered too much rounding
    WORSE = 3  # the start was above the ceiling


@compiled
def improve(
    lp: Scaled, basis: Basis, edges: Floats, ceiling: float
) -> tuple[int, int, Basis, Floats, Point]:
    """Run rounds for a fraction of a second. Returns a Status, the pivots, and where they led.

    `edges` is the inverse of the transposed basis matrix. A start above `ceiling` is given up.
    """
    m, n = lp.by_row.shape
    sketches = _multiply(edges, sketch(lp, basis.columns, basis.factors))
    pull, pulling = np.zeros(n), np.zeros(m)
    pivots, work, daring = 0, 0, _DARING
    watched = m if len(basis.columns) == 0 else 4 * _FEWEST_ROWS + 2 * len(basis.columns)
    before, to_beat = (basis, edges, sketches), np.inf
    while True:
        matrix = basis_matrix(lp, basis)
        point, drift = locate(lp, basis, matrix, edges)
        if pivots == 0 and not point.objective <= ceiling:
            return Status.WORSE.value, pivots, basis, edges, point
        if point.objective > to_beat:  # rows that were left out spoiled the round: take it back
            (basis, edges, sketches), to_beat = before, np.inf
            daring, watched = daring / 2, 2 * watched
            continue
        update_pull(lp, point.duals, pull, pulling)
        forces = complete_duals(lp, basis, matrix, edges, point, pull)
        tolerance = _tolerance(lp, point.duals)
        candidates, factors, rates, violation = _price(lp, basis, point.duals, forces)
        if pivots > 0 and not drift < _DRIFT:
            return Status.STALE.value, pivots, basis, edges, point
        if violation <= tolerance:
            return Status.OPTIMAL.value, pivots, basis, edges, point
        if work > _WORK_PER_CALL:
            return Status.PAUSED.value, pivots, basis, edges, point
        columns, signed = _join(basis.columns, candidates), _join(basis.factors, factors)
        count, limit = 0, min(30 + len(edges) // 2, 300)
        while count == 0:
            near, reach = near_rows(lp, point.shortfalls, min(m, max(watched, _FEWEST_ROWS)))
            rows = _join(basis.rows, near)
            vertex = restrict(lp, columns, signed, rows, point, edges, sketches, rates)
            count, strayed = descend(vertex, tolerance, limit, daring * reach)
            if count == 0 and not (strayed and reach < np.inf):
                return Status.STALE.value, pivots, basis, edges, point
            watched = 2 * len(near) if strayed else 3 * len(near) // 4
        pivots, work = pivots + count, work + count * vertex.forms.size + 8 * m * len(signed)
        before, daring = (basis, edges, sketches), min(1.05 * daring, _DARING)
        to_beat = point.objective * (1 + _OPTIMALITY) if reach < np.inf else np.inf
        basis, edges, sketches = extract(vertex, columns, signed, rows)


@compiled
def _join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    joined = np.empty(len(first) + len(second), first.dtype)
    for i in range(len(joined)):
        joined[i] = first[i] if i < len(first) else second[i - len(first)]
    return joined


@compiled
def _multiply(left: Floats, right: Floats) -> Floats:
    product, rows = np.zeros((len(left), right.shape[1])), np.arange(len(right))
    for i in range(len(left)):
        add_rows(product[i], right, rows, left[i])
    return product


@compiled
def _tolerance(lp: Scaled, duals: Floats) -> float:
    total = 0.0
    for dual in duals:
        total += abs(dual)
    return _OPTIMALITY * min(lp.shrink.min(), total / len(duals)) + _ROUNDING * total


@compiled
def _price(
    lp: Scaled, basis: Basis, duals: Floats, forces: Floats
) -> tuple[Ints, Floats, Floats, float]:
    """The most promising columns with their factors and rates, and the worst reduced cost."""
    dragged, reduced = dot(duals, lp.drag), np.empty(len(forces))
    for j in range(len(forces)):
        reduced[j] = lp.price[j] + dragged - abs(forces[j]) * lp.shrink[j]
    for j, column in enumerate(basis.columns):
        if basis.factors[j] * forces[column] > 0:
            reduced[column] = np.inf
    lowest = min(reduced.min(), 0.0)
    violation = -lowest
    for i in basis.rows:
        violation = max(violation, -duals[i], duals[i] - lp.slope[i])
    for j in range(len(forces)):
        reduced[j] = abs(reduced[j] - lowest)
    size = len(basis.rows)
    width = (size + size // 6 + 25) // 16 * 16  # whole vector instructions
    candidates, _ = smallest(reduced, width - size)
    factors, rates = np.empty(len(candidates)), np.empty(len(candidates))
    for n, j in enumerate(candidates):
        factors[n] = np.copysign(lp.shrink[j], forces[j])
        rates[n] = dragged - factors[n] * forces[j]
    return candidates, factors, rates, violation
