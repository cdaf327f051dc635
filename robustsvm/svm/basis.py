"""A basis, and the primal and dual values that it stands for."""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import add_rows, compiled, dot, row_dot
from robustsvm.svm.pivoting import TINY
from robustsvm.svm.scaling import Scaled, coefficients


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
def locate(lp: Scaled, basis: Basis, matrix: Floats, edges: Floats) -> tuple[Point, float]:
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
def update_pull(lp: Scaled, duals: Floats, pull: Floats, pulling: Floats) -> None:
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
def complete_duals(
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
