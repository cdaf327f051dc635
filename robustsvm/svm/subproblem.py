"""The small part of the problem that one round pivots on, and the way back to a basis."""

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import add_rows, compiled, smallest
from robustsvm.svm.basis import Basis, Point
from robustsvm.svm.pivoting import TINY, Vertex
from robustsvm.svm.scaling import SKETCH_SIZE, Scaled, coefficients, sketch


@compiled
def near_rows(lp: Scaled, shortfalls: Floats, count: int) -> tuple[Ints, float]:
    """The free rows nearest their margin, and a sketch's length if all rows moved as far."""
    distances = np.empty(len(shortfalls))
    for i in range(len(shortfalls)):
        free = shortfalls[i] != 0 and lp.slope[i] > 0
        distances[i] = abs(shortfalls[i]) if free else np.inf
    near, bound = smallest(distances, count)
    return near, bound * np.sqrt(len(shortfalls))


@compiled
def restrict(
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
def extract(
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
