"""Simplex pivots on a sum of hinge functions of linear forms, in a few hundred variables.

At a vertex, as many forms are held at their kink as there are variables. An edge lets one of them
go. A pivot follows the steepest edge downhill, past every kink until the sum stops falling, and
holds the form whose kink it stopped at.
"""

import heapq
from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import add_rows, compiled, dot, row_dot

TINY = 1e-200  # stands for zero in a free form, whose sign must tell which slope applies
_SMALLEST_PIVOT = 1e-13  # relative to the edge's length; anything less is rounding
_DOUBTFUL_PIVOT = 1e-5  # anything less is checked first
_NEARLY = 1 - 1e-9  # kinks that cancel a descent exactly may fall short of it by rounding
_OPENING = 8  # pivots
_WORN_OUT = 0.1  # share of the opening steepness at which new columns pay better than more pivots


class Vertex(NamedTuple):
    """n forms in w variables. The first w forms are the variables themselves."""

    forms: Floats  # (n, w) coefficients
    values: Floats  # (n,) exactly zero where held, and only there
    left: Floats  # (n,) slope of the hinge below zero
    right: Floats  # (n,) and above
    held: Ints  # (w,) the form that each edge lets go
    edges: Floats  # (w, w) change of the variables as that form rises by one
    sketches: Floats  # (w, s) random sums of the samples' changes: as long as the whole edge
    rates: Floats  # (w,) slope of the sum along each edge, without the edge's own hinge


@compiled
def descend(vertex: Vertex, tolerance: float, limit: int, reach: float) -> tuple[int, bool]:
    """Pivot in place, at most `limit` times. Returns the count, and whether `reach` stopped it.

    `reach` is how far the sketch may travel before forms that were left out begin to matter.
    """
    forms, values, left, right, held, edges, sketches, rates = vertex
    changes, lengths = np.empty(len(values)), np.empty(len(held))
    travelled = np.zeros(sketches.shape[1])
    for edge in range(len(held)):
        lengths[edge] = dot(sketches[edge], sketches[edge])
    gradient = np.zeros(len(held))  # of the free hinges
    add_rows(gradient, forms, held, rates)
    count, opening, checked = 0, 0.0, -1
    for _ in range(4 * limit):
        edge, direction, descent = _steepest(rates, lengths, held, left, right, tolerance)
        steepness = np.log(descent**2 / (lengths[edge] + TINY))
        worn_out = count >= _OPENING and steepness < opening + np.log(_WORN_OUT)
        if edge < 0 or count == limit or worn_out:
            break
        length = _trace(changes, forms, values, edges[edge], direction)
        stop = _last_kink(changes, values, left, right, descent * _NEARLY)
        if edge != checked and (stop < 0 or abs(changes[stop]) < _DOUBTFUL_PIVOT * length):
            _refine(edges, edge, forms, held)
            rates[edge], checked = row_dot(edges, edge, gradient), edge
            continue
        if stop < 0:
            return count, True
        step = -values[stop] / changes[stop]
        for i in range(len(travelled)):
            travelled[i] += direction * step * sketches[edge, i]
        if dot(travelled, travelled) > reach**2:
            return count, True
        shift = _move(forms, values, left, right, changes, stop, step)
        freed = held[edge]
        slope = right[freed] if direction > 0 else left[freed]
        for j in range(len(gradient)):
            gradient[j] += shift[j] + slope * forms[freed, j]
        values[freed], held[edge] = direction * max(step, TINY), stop
        rates[edge] += slope
        _exchange(edges, sketches, rates, lengths, edge, forms[stop], shift)
        opening += steepness / _OPENING if count < _OPENING else 0.0
        count, checked = count + 1, -1
    return count, False


@compiled
def _steepest(
    rates: Floats, lengths: Floats, held: Ints, left: Floats, right: Floats, tolerance: float
) -> tuple[int, float, float]:
    """The edge that falls most for its length (−1 if none falls), its direction and its fall."""
    best, direction, descent, steepness = -1, 0.0, 0.0, 0.0
    for edge in range(len(held)):
        up, down = -rates[edge] - right[held[edge]], rates[edge] + left[held[edge]]
        fall = max(up, down)
        if fall * fall > steepness * lengths[edge] and fall > tolerance:
            best, direction, descent = edge, 1.0 if up > down else -1.0, fall
            steepness = fall * fall / (lengths[edge] + TINY)
    return best, direction, descent


@compiled
def _trace(changes: Floats, forms: Floats, values: Floats, edge: Floats, direction: float) -> float:
    """Fill in how fast each free form changes along an edge. Returns the edge's length."""
    length = np.sqrt(dot(edge, edge))
    for i in range(len(values)):
        change = 0.0
        if values[i] != 0:
            change = edge[i] if i < len(edge) else row_dot(forms, i, edge)
        changes[i] = direction * change if abs(change) > _SMALLEST_PIVOT * length else 0.0
    return length


@compiled
def _refine(edges: Floats, edge: int, forms: Floats, held: Ints) -> None:
    """Remove the rounding that has built up in an edge, so that it moves no other held form."""
    correction, errors = np.zeros(len(held)), np.empty(len(held))
    for other, form in enumerate(held):
        errors[other] = (other == edge) - row_dot(forms, form, edges[edge])
    add_rows(correction, edges, np.arange(len(held)), errors)
    for j in range(len(held)):
        edges[edge, j] += correction[j]


@compiled
def _last_kink(changes: Floats, values: Floats, left: Floats, right: Floats, descent: float) -> int:
    """The form whose kink ends the descent along an edge, or −1 if none does."""
    # A heap of the nearest kinks that together cancel the descent, the farthest on top.
    kinks, bend, cutoff = [(0.0, -1, 0.0)], 0.0, 0.0
    for i in range(len(values)):
        nearness = -changes[i] / values[i]  # NaN, and so passed over, where held
        if nearness > cutoff:
            jump = (right[i] - left[i]) * abs(changes[i])
            heapq.heappush(kinks, (nearness, i, jump))
            bend += jump
            while len(kinks) > 1 and bend - kinks[0][2] >= descent:
                bend -= heapq.heappop(kinks)[2]
            cutoff = kinks[0][0]
    return kinks[0][1]


@compiled
def _move(
    forms: Floats,
    values: Floats,
    left: Floats,
    right: Floats,
    changes: Floats,
    stop: int,
    step: float,
) -> Floats:
    """Step to the kink of form `stop`. Returns the change in the gradient of the free hinges."""
    shift = np.zeros(forms.shape[1])
    for i in range(len(values)):
        old = values[i]
        new = 0.0 if i == stop else old + step * changes[i]
        if old * np.sign(new) <= 0 and old != 0:
            if new == 0 and i != stop:
                values[i] = np.copysign(TINY, old)
                continue
            jump = -(right[i] if old > 0 else left[i])
            if i != stop:
                jump += left[i] if old > 0 else right[i]
            for j in range(len(shift)):
                shift[j] += jump * forms[i, j]
        values[i] = new
    return shift


@compiled
def _exchange(
    edges: Floats,
    sketches: Floats,
    rates: Floats,
    lengths: Floats,
    taken: int,
    form: Floats,
    shift: Floats,
) -> None:
    """Make edge `taken` the one that lets `form` go, and every other edge one that holds it."""
    pivot = row_dot(edges, taken, form)
    rate = (rates[taken] + row_dot(edges, taken, shift)) / pivot
    lead, sketch = np.empty(len(form)), np.empty(sketches.shape[1])
    for j in range(len(lead)):
        lead[j] = edges[taken, j] / pivot
    for j in range(len(sketch)):
        sketch[j] = sketches[taken, j] / pivot
    for edge in range(len(rates)):
        share, bend, length = 0.0, 0.0, 0.0
        for j in range(len(lead)):
            share += edges[edge, j] * form[j]
            bend += edges[edge, j] * shift[j]
        for j in range(len(lead)):
            edges[edge, j] -= share * lead[j]
        for j in range(len(sketch)):
            entry = sketches[edge, j] - share * sketch[j]
            sketches[edge, j] = entry
            length += entry * entry
        rates[edge] += bend - share * rate
        lengths[edge] = length
    for j in range(len(lead)):
        edges[taken, j] = lead[j]
    for j in range(len(sketch)):
        sketches[taken, j] = sketch[j]
    rates[taken], lengths[taken] = rate, dot(sketch, sketch)
