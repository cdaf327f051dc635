"""A simplex whose basis is only the support and γ, against the samples exactly on the margin.

It works in rounds. Each computes the basis's values and duals afresh, prices every column, and
pivots on a small part of the problem: the support, the most promising other columns, and the
samples nearest their margin.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.svm.compiled import add_rows, compiled, dot, row_dot, smallest
from robustsvm.svm.pivoting import TINY, Vertex, descend
from robustsvm.svm.scaling import SKETCH_SIZE, Scaled, coefficients, sketch

_FEWEST_ROWS = 100
_WORK_PER_CALL = 1e9  # matrix entries
_OPTIMALITY = 1e-8  # share of a price by which a reduced cost may be negative
_ROUNDING = 2e-15  # and share of the sum of the duals, whose rounding it inherits
_DRIFT = 1e-6  # relative error of the updated inverse at which it is computed anew


class Status(IntEnum):
    OPTIMAL = 0
    PAUSED = 1
    STALE = 2  # the inverse has gathered too much rounding
    WORSE = 3  # the start was above the ceiling


class Basis(NamedTuple):
    columns: Ints  # (k,) the support
    factors: Floats  # (k,) w_j / v_j: the sign of w_j over s_j
    rows: Ints  # (k + 1,) the samples on the margin


class Point(NamedTuple):
    variables: Floats  # (k + 1,) g, then v
    shortfalls: Floats  # (m,)
    duals: Floats  # (m,)
    slopes: Floats  # (k + 1,) each variable's cost on its side of zero
    objective: float


@compiled
def basis_matrix(lp: Scaled, basis: Basis) -> Floats:
    """The coefficients of the basic variables in each margin row."""
    matrix = np.empty((len(basis.rows), len(basis.rows)))
    coefficients(lp, basis.columns, basis.factors, basis.rows, matrix)
    return matrix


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
    pivots, work, record, setbacks, fewest = 0, 0, np.inf, 0, _FEWEST_ROWS
    watched = m if len(basis.columns) == 0 else 4 * fewest + 2 * len(basis.columns)
    while True:
        matrix = basis_matrix(lp, basis)
        point, drift = _locate(lp, basis, matrix, edges)
        if pivots == 0 and not point.objective <= ceiling:
            return Status.WORSE.value, pivots, basis, edges, point
        _update_pull(lp, point.duals, pull, pulling)
        forces = _complete_duals(lp, basis, matrix, edges, point, pull)
        tolerance = _tolerance(lp, point.duals)
        candidates, factors, rates, violation = _price(lp, basis, point.duals, forces)
        if pivots > 0 and not drift < _DRIFT:
            return Status.STALE.value, pivots, basis, edges, point
        if violation <= tolerance:
            return Status.OPTIMAL.value, pivots, basis, edges, point
        if work > _WORK_PER_CALL:
            return Status.PAUSED.value, pivots, basis, edges, point
        # Rows that were left out can undo a round. If they keep doing so, none is left out.
        setbacks = 0 if point.objective < record else setbacks + 1
        record = min(record, point.objective)
        if setbacks > 2:
            fewest = min(m, 2 * fewest)
        columns, signed = _join(basis.columns, candidates), _join(basis.factors, factors)
        count = 0
        while count == 0:
            near, reach = _near_rows(lp, point.shortfalls, min(m, max(watched, fewest)))
            rows = _join(basis.rows, near)
            vertex = _restrict(lp, columns, signed, rows, point, edges, sketches, rates)
            count, strayed = descend(vertex, tolerance, min(30 + len(edges) // 2, 300), reach)
            if count == 0 and (not strayed or reach == np.inf):
                return Status.STALE.value, pivots, basis, edges, point
            watched = 2 * len(near) if strayed else 3 * len(near) // 4
        pivots, work = pivots + count, work + (count + m // 16) * vertex.forms.size
        basis, edges, sketches = _extract(vertex, columns, signed, rows)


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
def _locate(lp: Scaled, basis: Basis, matrix: Floats, edges: Floats) -> tuple[Point, float]:
    """The basis's vertex, with the duals off the margin, and the relative error of `edges`."""
    size, m = len(edges), len(lp.target)
    variables, errors, every = np.zeros(size), np.empty(size), np.arange(size)
    drift = 0.0
    for attempt in range(3):  # iterative refinement
        for p in range(size):
            errors[p] = -lp.target[basis.rows[p]] - row_dot(matrix, p, variables)
        if attempt == 1:
            drift = np.sqrt(dot(errors, errors) / size) * lp.unit
        add_rows(variables, edges, every, errors)
    weights, slopes, total = np.empty(size - 1), np.zeros(size), 0.0
    for j, column in enumerate(basis.columns):
        value = variables[j + 1]
        weights[j] = basis.factors[j] * value
        slopes[j + 1] = lp.price[column] if value >= 0 else -lp.fine[column]
        total += value
    shortfalls, duals = np.zeros(m), np.empty(m)
    add_rows(shortfalls, lp.by_column, basis.columns, weights)
    gamma = lp.unit * variables[0]
    for i in range(m):
        shortfall = lp.target[i] + lp.gain[i] * (gamma - shortfalls[i]) + lp.drag[i] * total
        shortfalls[i] = shortfall if shortfall != 0 else -TINY
        duals[i] = lp.slope[i] if shortfall > 0 else 0.0
    for i in basis.rows:
        shortfalls[i] = duals[i] = 0.0
    objective = dot(slopes, variables) + dot(duals, shortfalls)
    return Point(variables, shortfalls, duals, slopes, objective), drift


@compiled
def _update_pull(lp: Scaled, duals: Floats, pull: Floats, pulling: Floats) -> None:
    """Bring pull = Σ_i pulling_i gain_i K_i up to `duals`, reading only rows that changed side."""
    changed, short = 0, 0
    for i in range(len(duals)):
        changed += duals[i] != pulling[i]
        short += duals[i] != 0
    if short <= changed:  # starting again is cheaper, and sheds the rounding of larger sums
        pull.fill(0.0)
        pulling.fill(0.0)
    rows, factors, n = np.empty(len(duals), np.intp), np.empty(len(duals)), 0
    for i in range(len(duals)):
        if duals[i] != pulling[i]:
            rows[n], factors[n] = i, (duals[i] - pulling[i]) * lp.gain[i]
            pulling[i] = duals[i]
            n += 1
    add_rows(pull, lp.by_row, rows[:n], factors)


@compiled
def _complete_duals(
    lp: Scaled, basis: Basis, matrix: Floats, edges: Floats, point: Point, pull: Floats
) -> Floats:
    """Fill in the duals on the margin. Returns Σ_i duals_i gain_i K_ij for every column j."""
    size, duals = len(edges), point.duals
    gradient, dragged = np.empty(size), dot(duals, lp.drag)
    gradient[0] = lp.unit * dot(duals, lp.gain)
    for j, column in enumerate(basis.columns):
        gradient[j + 1] = point.slopes[j + 1] + dragged - basis.factors[j] * pull[column]
    steps, every = np.empty(size), np.arange(size)
    for _ in range(3):  # iterative refinement
        for p in range(size):
            steps[p] = -row_dot(edges, p, gradient)
            duals[basis.rows[p]] += steps[p]
        add_rows(gradient, matrix, every, steps)
    for p, i in enumerate(basis.rows):
        steps[p] = duals[i] * lp.gain[i]
    forces = pull.copy()
    add_rows(forces, lp.by_row, basis.rows, steps)
    return forces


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


@compiled
def _near_rows(lp: Scaled, shortfalls: Floats, count: int) -> tuple[Ints, float]:
    """The free rows nearest their margin, and a sketch's length if all rows moved as far."""
    distances = np.empty(len(shortfalls))
    for i in range(len(shortfalls)):
        free = shortfalls[i] != 0 and lp.slope[i] > 0
        distances[i] = abs(shortfalls[i]) if free else np.inf
    near, bound = smallest(distances, count)
    return near, 0.7 * bound * np.sqrt(len(shortfalls))


@compiled
def _restrict(
    lp: Scaled,
    columns: Ints,
    factors: Floats,
    rows: Ints,
    point: Point,
    basis_edges: Floats,
    basis_sketches: Floats,
    new_rates: Floats,
) -> Vertex:
    """The problem on `columns` and `rows`, which both begin with those of the basis."""
    size, width = len(basis_edges), len(columns) + 1
    total = width + len(rows)
    forms = np.empty((total, width))
    forms[:width].fill(0.0)
    coefficients(lp, columns, factors, rows, forms[width:])
    values, left, right = np.zeros(total), np.zeros(total), np.zeros(total)
    for j in range(width):
        forms[j, j] = 1.0
        if j < size:
            values[j] = point.variables[j] if point.variables[j] != 0 else TINY
        if j > 0:
            left[j], right[j] = -lp.fine[columns[j - 1]], lp.price[columns[j - 1]]
    for n, i in enumerate(rows):
        values[width + n], right[width + n] = point.shortfalls[i], lp.slope[i]

    held, rates = np.empty(width, np.intp), np.empty(width)
    edges, sketches = np.zeros((width, width)), np.empty((width, SKETCH_SIZE))
    for p in range(size):
        held[p], rates[p] = width + p, -point.duals[rows[p]]
        for j in range(size):
            edges[p, j] = basis_edges[p, j]
        for j in range(SKETCH_SIZE):
            sketches[p, j] = basis_sketches[p, j]
    own = sketch(lp, columns[size - 1 :], factors[size - 1 :])
    undo, every = np.empty(size), np.arange(size)
    for p in range(size, width):  # a new column's edge undoes its effect on the margin rows
        held[p], rates[p], edges[p, p] = p, new_rates[p - size], 1.0
        for n in range(size):
            undo[n] = -forms[width + n, p]
        for j in range(SKETCH_SIZE):
            sketches[p, j] = own[p - size + 1, j]
        add_rows(edges[p, :size], basis_edges, every, undo)
        add_rows(sketches[p], basis_sketches, every, undo)
    return Vertex(forms, values, left, right, held, edges, sketches, rates)


@compiled
def _extract(
    vertex: Vertex, columns: Ints, factors: Floats, rows: Ints
) -> tuple[Basis, Floats, Floats]:
    """The basis of a vertex, with its edges and their sketches."""
    width = len(vertex.held)
    free, size = np.empty(width, np.uintp), 0
    for j in range(width):
        if vertex.values[j] != 0:
            free[size] = j
            size += 1
    basis = Basis(np.empty(size - 1, np.intp), np.empty(size - 1), np.empty(size, np.intp))
    for n in range(size - 1):
        column = np.intp(free[n + 1]) - 1
        basis.columns[n], basis.factors[n] = columns[column], factors[column]
    edges, sketches, n = np.empty((size, size)), np.empty((size, SKETCH_SIZE)), 0
    for p, form in enumerate(vertex.held):
        if form >= width:
            basis.rows[n] = rows[form - width]
            for j in range(size):
                edges[n, j] = vertex.edges[p, free[j]]
            for j in range(SKETCH_SIZE):
                sketches[n, j] = vertex.sketches[p, j]
            n += 1
    return basis, edges, sketches
