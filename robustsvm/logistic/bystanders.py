"""Checking the optimality conditions of the columns that were left out of a solve.

A column's gradient is its product with the residuals. Along a block of the path the residuals stay
close to the plane through those at its two ends, whose gradients are known. By Cauchy–Schwarz, the
rest cannot move a gradient far, which clears nearly every column without reading it again.
"""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import compiled, dot, smallest
from robustsvm.logistic.design import Design, gradients, whole_gradient

_TINY = 1e-300  # a penalty may be zero


class End(NamedTuple):
    """The residuals at one end of a block, scaled to length 1, and their gradient."""

    residuals: Floats
    gradient: Floats


@compiled
def end_at(design: Design, slopes: Floats) -> End:
    residuals, length = np.empty(len(slopes)), max(np.sqrt(dot(slopes, slopes)), 1e-150)
    for i, sign in enumerate(design.signs):
        residuals[i] = slopes[i] * sign / length
    return End(residuals, whole_gradient(design, residuals))


@compiled
def likeliest(first: End, last: End, weights: Floats, count: int) -> Ints:
    """The columns nearest to entering the model, if their gradients keep their course."""
    room = np.empty(len(weights))
    for j, weight in enumerate(weights):
        room[j] = abs((weight + _TINY) / (1.7 * last.gradient[j] - 0.7 * first.gradient[j]))
    return smallest(room, count)[0]


@compiled
def violators(
    design: Design,
    first: End,
    last: End,
    slopes: Floats,
    lambdas: Floats,
    weights: Floats,
    solved: Ints,
) -> Ints:
    """The worst columns outside `solved` whose gradient exceeds λ × weight in any row.

    `weights` has a row for each λ, or one for all.
    """
    bounds = _bounds(design, first, last, slopes, lambdas)
    for j in solved:
        bounds[j] = 0.0
    doubtful, count = np.empty(len(bounds), np.intp), 0
    for j, bound in enumerate(bounds):
        doubtful[count] = j
        count += not bound <= weights[-1, j]
    if count == 0:
        return doubtful[:0]
    pulls, room = gradients(design, slopes, doubtful[:count]), np.empty(count)
    room.fill(np.inf)
    for row, lam in enumerate(lambdas):
        for k in range(count):
            penalty = lam * weights[min(row, len(weights) - 1), doubtful[k]] + _TINY
            if abs(pulls[row, k]) > penalty:
                room[k] = min(room[k], penalty / abs(pulls[row, k]))
    worst = smallest(room, 50 + len(solved))[0]
    for n, k in enumerate(worst):
        worst[n] = doubtful[k]
    return worst


@compiled
def _bounds(design: Design, first: End, last: End, slopes: Floats, lambdas: Floats) -> Floats:
    """For each column, a limit on the size of its gradient over λ in any row; NaN at λ = 0."""
    # Any mix gives a valid bound; this least-squares one, kept solvable, gives a tight bound.
    overlap = 0.999999 * dot(first.residuals, last.residuals)
    rest, sizes = np.empty(len(design.signs)), np.empty((len(lambdas), 2))
    length = total = 0.0
    for row, lam in enumerate(lambdas):
        for i, sign in enumerate(design.signs):
            rest[i] = slopes[row, i] * sign / lam
        on_first, on_last = dot(rest, first.residuals), dot(rest, last.residuals)
        a = (on_first - overlap * on_last) / (1 - overlap**2)
        b = (on_last - overlap * on_first) / (1 - overlap**2)
        for i in range(len(rest)):
            rest[i] -= a * first.residuals[i] + b * last.residuals[i]
        sizes[row, 0], sizes[row, 1] = abs(a), abs(b)
        length = np.maximum(length, np.sqrt(dot(rest, rest)))
        total = np.maximum(total, abs(rest.sum()))
    # |a g + b h| ≤ (|a|/A + |b|/B) max(A|g|, B|h|), which is tight for A, B of the two ends.
    of_first, of_last, mix = sizes[0, 0] + sizes[0, 1], sizes[-1, 0] + sizes[-1, 1], 0.0
    for row in range(len(sizes)):
        mix = np.maximum(mix, sizes[row, 0] / of_first + sizes[row, 1] / of_last)
    bounds = np.empty(len(design.means))
    for j in range(len(bounds)):
        peak = max(abs(of_first * first.gradient[j]), abs(of_last * last.gradient[j]))
        bounds[j] = mix * peak + design.spreads[j] * length + design.means[j] * total
    return bounds
