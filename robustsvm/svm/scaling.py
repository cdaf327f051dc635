"""The programme as the simplex sees it: a sum of hinges, with coefficients near 1 in any units.

Variable j is v_j = s_j |w_j|, for a chosen sign of w_j; a last variable stands for γ. Row i is the
sample's shortfall from its margin, divided by the sample's size in feature space.
"""

from typing import NamedTuple

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.compiled import compiled, dot

SKETCH_SIZE = 32
_OWN_LENGTH = 0.02  # of a variable in its sketch: an edge that moves no sample still has a length


class Scaled(NamedTuple):
    """m rows, n columns: shortfall_i = target_i + gain_i (unit·g − Σ_j K_ij w_j) + drag_i Σ v."""

    by_column: Floats  # (n, m) kernel values
    by_row: Floats  # (m, n) the same, transposed
    target: Floats  # (m,)
    gain: Floats  # (m,)
    drag: Floats  # (m,)
    slope: Floats  # (m,) cost of a unit of shortfall
    coins: Floats  # (m,) random signs of the sketch; zero where the sample is absent
    shrink: Floats  # (n,) 1 / s_j
    price: Floats  # (n,) cost of a unit of v_j
    fine: Floats  # (n,) cost of a unit below zero, where the chosen sign is wrong
    unit: float  # γ for g = 1


@compiled
def scale(
    by_column: Floats,
    by_row: Floats,
    samples: Ints,
    signs: Floats,
    costs: Floats,
    radii: Floats,
    lengths: Floats,
    draws: Floats,
    widening: float,
) -> Scaled:
    """Scale a problem whose columns are those of `samples`. `draws` are uniform on (−1, 1).

    Each margin is widened at random, by once to twice `widening`. No two samples then tie, so the
    simplex cannot cycle, and rounding leaves no sample a hair short of its true margin.
    """
    m, n = by_row.shape
    unit = _typical_size(costs, radii, lengths)
    target, gain, drag = np.empty(m), np.empty(m), np.empty(m)
    slope, coins = np.empty(m), np.empty(m)
    for i in range(m):
        size = lengths[i] + radii[i] + unit
        target[i] = (1 + widening * (1 + abs(draws[i]))) / size
        gain[i], drag[i], slope[i] = signs[i] / size, radii[i] / size, costs[i] * size
        coins[i] = np.copysign(1.0, draws[i]) if costs[i] > 0 else 0.0
    # Exact penalties: more than a wrong sign, or an absent sample's column, could ever save.
    # With them every basis is feasible, whatever has changed since it was optimal.
    wrong_sign, absent = 2 * dot(costs, radii), 2 * slope.sum()
    shrink, price, fine = np.empty(n), np.empty(n), np.empty(n)
    for j in range(n):
        length = lengths[samples[j]]
        shrink[j] = 1 / (length if length > 0 else unit)
        price[j] = shrink[j] if costs[samples[j]] > 0 else shrink[j] + absent
        fine[j] = price[j] + wrong_sign
    return Scaled(by_column, by_row, target, gain, drag, slope, coins, shrink, price, fine, unit)


@compiled
def _typical_size(costs: Floats, radii: Floats, lengths: Floats) -> float:
    """A mean of the samples' sizes in feature space that a few huge ones do not dominate."""
    total = 0.0
    for i in range(len(costs)):
        total += costs[i] * np.sqrt(np.sqrt(lengths[i] + radii[i]))
    return (total / costs.sum()) ** 4 if total > 0 else 1.0


@compiled
def coefficients(lp: Scaled, columns: Ints, factors: Floats, rows: Ints, out: Floats) -> None:
    """Fill out[row, variable]. γ comes first, then `columns`, whose w is `factors` times v."""
    by_row = lp.by_row
    for n in range(len(rows)):
        i = np.uintp(rows[n])  # unsigned, to spare the test for negative indices
        gain, drag = lp.gain[i], lp.drag[i]
        out[n, 0] = gain * lp.unit
        for j in range(len(columns)):
            out[n, j + 1] = drag - gain * factors[j] * by_row[i, np.uintp(columns[j])]


@compiled
def sketch(lp: Scaled, columns: Ints, factors: Floats) -> Floats:
    """Each variable's coefficients, in that order, summed into a few buckets with random signs.

    This keeps lengths to within about an eighth, which is all that steepest-edge pricing needs.
    """
    sums, drags = np.zeros((len(columns) + 1, SKETCH_SIZE)), np.zeros(SKETCH_SIZE)
    gains = np.empty(len(lp.gain))
    for i in range(len(gains)):
        gains[i] = lp.coins[i] * lp.gain[i]
        sums[0, i % SKETCH_SIZE] += gains[i] * lp.unit
        drags[i % SKETCH_SIZE] += lp.coins[i] * lp.drag[i]
    for j in range(len(columns)):
        column, buckets = lp.by_column[columns[j]], sums[j + 1]
        for start in range(0, len(gains), SKETCH_SIZE):
            for bucket in range(min(SKETCH_SIZE, len(gains) - start)):
                row = np.uintp(start + bucket)
                buckets[bucket] += gains[row] * column[row]
        for bucket in range(SKETCH_SIZE):
            buckets[bucket] = drags[bucket] - factors[j] * buckets[bucket]
        buckets[columns[j] % SKETCH_SIZE] += _OWN_LENGTH
    return sums
